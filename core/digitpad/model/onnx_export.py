"""A model as one ONNX file, for use outside Python."""

from pathlib import Path

import numpy as np

from digitpad.base.destinations import FileKind, head, write_file
from digitpad.base.errors import DigitpadError
from digitpad.ink.framing import MEAN, SIZE, STD
from digitpad.model.modelfile import Model

OPSET, IR_VERSION = 13, 7  # old enough for any runtime in use
# Such a file begins with its first field, the version, whose tag is this byte.
ONNX = FileKind("an ONNX model", ".onnx", lambda path: head(path).startswith(b"\x08"))


def export_onnx(model: Model, path: Path) -> None:
    """One file, from `image` [batch, 1, 28, 28] (ink 1 on paper 0) to `probabilities`."""
    try:
        from onnx import TensorProto, helper, numpy_helper
    except ImportError as error:
        raise DigitpadError("exporting needs the onnx package; run `pip install onnx`") from error

    constants = {"mean": MEAN, "std": STD, "temperature": model.card.temperature, **model.tensors}
    nodes = [
        helper.make_node("Flatten", ["image"], ["pixels"]),
        helper.make_node("Sub", ["pixels", "mean"], ["centred"]),
        helper.make_node("Div", ["centred", "std"], ["normalized"]),
    ]
    activation = model.card.recipe.activation.title()
    for index in range(0, 2 * len(model.weights), 2):
        if index:
            nodes.append(helper.make_node(activation, nodes[-1].output, [f"{index - 1}.output"]))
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
    write_file(path, exported.SerializeToString(), ONNX)
