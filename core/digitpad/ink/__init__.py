"""From strokes and pictures to the 28x28 frames that the network reads."""
