"""A model as one ONNX file, for use outside Python."""

import json
from pathlib import Path

import numpy as np

from digitpad.base.destinations import FileKind, head, write_file
from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr, tr_later
from digitpad.ink.framing import SIZE
from digitpad.model.modelfile import Model
from digitpad.model.recipe import Activation

OPSET, IR_VERSION = 13, 7  # old enough for any runtime in use
# Such a file begins with its first field, the version, whose tag is this byte.
ONNX = FileKind(tr_later("an ONNX model"), ".onnx", lambda path: head(path).startswith(b"\x08"))
# Each step is an operator on the one before, with its other inputs; "x" is the layer's sums.
_STEPS: dict[Activation, list[tuple[str, ...]]] = {
    "relu": [("Relu",)],
    "sigmoid": [("Sigmoid",)],
    "tanh": [("Tanh",)],
    "leaky-relu": [("LeakyRelu",)],
    "elu": [("Elu",)],
    "silu": [("Sigmoid",), ("Mul", "x")],
    "gelu": [("Div", "root2"), ("Erf",), ("Add", "one"), ("Mul", "half"), ("Mul", "x")],
}


def export_onnx(model: Model, path: Path) -> None:
    """One file, from `image` [batch, 1, 28, 28] (ink 1 on paper 0) to `probabilities`.

    The names of its classes are a JSON list in its metadata, under "labels".
    """
    try:
        from onnx import TensorProto, helper, numpy_helper
    except ImportError as error:
        raise DigitpadError(
            tr("exporting needs the onnx package; run `pip install onnx`")
        ) from error

    card = model.card
    constants = {
        "mean": card.mean,
        "std": card.std,
        "temperature": card.temperature,
        **model.tensors,
    }
    if card.recipe.activation == "gelu" and card.recipe.hidden:
        constants |= {"root2": 2**0.5, "one": 1.0, "half": 0.5}
    nodes = [
        helper.make_node("Flatten", ["image"], ["pixels"]),
        helper.make_node("Sub", ["pixels", "mean"], ["centred"]),
        helper.make_node("Div", ["centred", "std"], ["normalized"]),
    ]
    for index in range(0, 2 * len(model.weights), 2):
        if index:
            sums = nodes[-1].output[0]
            for step, (operator, *others) in enumerate(_STEPS[card.recipe.activation]):
                inputs = [nodes[-1].output[0], *(sums if name == "x" else name for name in others)]
                nodes.append(
                    helper.make_node(operator, inputs, [f"{index - 1}.output{step or ''}"])
                )
        inputs = [nodes[-1].output[0], f"{index}.weight", f"{index}.bias"]
        nodes.append(helper.make_node("Gemm", inputs, [f"{index}.output"], transB=1))
    nodes.append(helper.make_node("Div", [nodes[-1].output[0], "temperature"], ["calibrated"]))
    nodes.append(helper.make_node("Softmax", ["calibrated"], ["probabilities"], axis=1))
    output_shape: list[str | int] = ["batch", model.card.classes]
    graph = helper.make_graph(
        nodes,
        "digitpad",
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, ["batch", 1, SIZE, SIZE])],
        [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, output_shape)],
        [numpy_helper.from_array(np.asarray(v, np.float32), name) for name, v in constants.items()],
    )
    exported = helper.make_model(
        graph,
        producer_name="digitpad",
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET)],
    )
    helper.set_model_props(exported, {"labels": json.dumps(card.labels, ensure_ascii=False)})
    write_file(path, exported.SerializeToString(), ONNX)
