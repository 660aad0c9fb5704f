"""A run as plain PyTorch, in the style of the official tutorial.

The script draws its random numbers in the order in which training does, so a classic run starts
from the same weights and sees the same batches. A test runs the two side by side.
"""

import ast
import math
from dataclasses import dataclass, replace
from importlib.resources import files
from itertools import pairwise

from digitpad.explain.takehome.command import left_out, train_command
from digitpad.ink.framing import MEAN, SIZE, STD
from digitpad.model.card import Card
from digitpad.model.recipe import CLASSES, Activation, Recipe
from digitpad.model.reports import REPORT_EVERY
from digitpad.training.presets import make_recipe

SIGNATURE = "Exported from Digitpad"
MNIST_SIZE = 60_000
MODULES: dict[Activation, str] = {
    "relu": "ReLU",
    "sigmoid": "Sigmoid",
    "tanh": "Tanh",
    "leaky-relu": "LeakyReLU",
    "gelu": "GELU",
    "elu": "ELU",
    "silu": "SiLU",
}


@dataclass(frozen=True)
class Part:
    """A cell of the notebook."""

    title: str
    code: str


def introduction(card: Card) -> str:
    """Plain text that is Markdown too. It holds nothing that a user has typed."""
    text = f"{SIGNATURE}: a multilayer perceptron for MNIST, in plain PyTorch.\n\n"
    text += f"The run was `{train_command(card)}`.\n"
    if omissions := left_out(card):
        text += "\nThis leaves out the following, so its accuracy will differ:\n\n"
        text += "".join(f"- {each}\n" for each in omissions)
    return text


def parts(card: Card) -> list[Part]:
    recipe = _plain(card.recipe)
    extras = []
    if recipe.augmentation:
        source = _lifted("augment", "Warps")
        warps = f"warp = Warps({recipe.augmentation!r}, torch.default_generator, device)"
        extras.append(Part("Warp the digits at random", f"SIZE = {SIZE}\n{source}\n\n\n{warps}"))
    if recipe.optimizer == "muon":
        extras.append(Part("The Muon optimizer", _lifted("optimizers", "Muon")))
    return [
        Part("Settings", _settings(recipe)),
        Part("Load the data", _data(recipe)),
        *extras,
        Part("Define the network", _network(recipe)),
        Part("Choose a loss and an optimizer", f"{_criterion(recipe)}\n{_optimizer(recipe)}"),
        Part("Train", _loop(recipe)),
        Part("Test", _TEST),
    ]


def script(card: Card) -> str:
    first, *rest = parts(card)
    sections = "".join(f"\n\n\n# {part.title}\n{part.code}" for part in rest)
    return f'"""{introduction(card)}"""\n\n{first.code}{sections}\n'


def _plain(recipe: Recipe) -> Recipe:
    """What the script does. A classic recipe is kept whole."""
    recipe = replace(recipe, classes=CLASSES)
    if recipe.is_classic:
        return recipe
    if recipe.optimizer == "muon":
        adam = make_recipe(recipe.preset, optimizer="adam")
        recipe = replace(
            recipe, optimizer="adam", lr=adam.lr, momentum=adam.momentum, weight_decay=0.0
        )
    return replace(recipe, augmentation=0.0)


def _lines(*lines: object) -> str:
    """Those that are text: `condition and "line"` leaves the line out if the condition fails."""
    return "\n".join(line for line in lines if isinstance(line, str))


def _settings(recipe: Recipe) -> str:
    is_muon = recipe.optimizer == "muon"
    torch_names = ["Generator"] * bool(recipe.augmentation)
    torch_names += ["Tensor"] * bool(recipe.augmentation or is_muon)
    return _lines(
        (recipe.augmentation or not recipe.has_constant_rate) and "import math",
        is_muon and "from collections.abc import Iterable",
        "from importlib.util import find_spec",
        "from pathlib import Path",
        "",
        "import torch",
        f"from torch import {', '.join([*torch_names, 'nn'])}",
        (recipe.augmentation or recipe.loss != "cross-entropy")
        and "from torch.nn import functional",
        "",
        f"EPOCHS = {recipe.epochs}",
        f"BATCH_SIZE = {recipe.batch_size}",
        f"LEARNING_RATE = {recipe.lr!r}",
        f"MOMENTUM = {recipe.momentum!r}",
        recipe.weight_decay and f"WEIGHT_DECAY = {recipe.weight_decay!r}",
        recipe.train_size and f"TRAIN_SIZE = {recipe.train_size}",
        "",
        f"torch.manual_seed({recipe.seed})",
        'device = torch.device("cuda" if torch.cuda.is_available() else "cpu")',
    )


_LOAD = '''\
def load_mnist(train):
    """Images [n, 28, 28] from 0 to 255, and labels [n]."""
    if digitpad := find_spec("digitpad_assets"):  # an installed Digitpad has a copy
        stem = Path(digitpad.origin).parent / "mnist" / ("train" if train else "t10k")
        images = bytearray(Path(f"{stem}-images-idx3-ubyte").read_bytes())
        images = torch.frombuffer(images, dtype=torch.uint8, offset=16).view(-1, 28, 28)
        labels = torch.tensor(list(Path(f"{stem}-labels-idx1-ubyte").read_bytes()[8:]))
    else:
        from torchvision import datasets

        mnist = datasets.MNIST("data", train=train, download=True)
        images, labels = mnist.data, mnist.targets
    return images.to(device).float(), labels.to(device)


train_images, train_labels = load_mnist(train=True)
test_images, test_labels = load_mnist(train=False)'''


def _data(recipe: Recipe) -> str:
    first = "train_images, train_labels = train_images[:TRAIN_SIZE], train_labels[:TRAIN_SIZE]"
    return _lines(_LOAD, recipe.train_size and first)


def _network(recipe: Recipe) -> str:
    after = [f"nn.{MODULES[recipe.activation]}()"]
    after += [f"nn.Dropout({recipe.dropout!r})"] * bool(recipe.dropout)
    *hidden, last = (
        f"nn.Linear({inputs}, {outputs})" for inputs, outputs in pairwise(recipe.sizes)
    )
    return _lines(
        "class Net(nn.Module):",
        "    def __init__(self):",
        "        super().__init__()",
        "        self.layers = nn.Sequential(",
        *(f"            {', '.join([layer, *after])}," for layer in hidden),
        f"            {last},",
        "        )",
        "",
        "    def forward(self, images):",
        f"        x = (images.flatten(1) / 255 - {MEAN}) / {STD}  # MNIST's mean and deviation",
        "        return self.layers(x)  # a score for each digit; softmax makes them probabilities",
        "",
        "",
        "net = Net().to(device)",
    )


def _criterion(recipe: Recipe) -> str:
    if recipe.loss == "cross-entropy":
        smoothing = f"label_smoothing={recipe.smoothing!r}" if recipe.smoothing else ""
        return f"criterion = nn.CrossEntropyLoss({smoothing})"
    if recipe.loss == "hinge":
        body = ["return 10 * functional.multi_margin_loss(outputs, labels)"]
    else:
        body = [
            "targets = functional.one_hot(labels, 10).float()",
            "return 10 * functional.binary_cross_entropy_with_logits(outputs, targets)",
        ]
    return _lines(
        "def criterion(outputs, labels):",
        f'    """The {recipe.loss} loss, summed over the ten digits where torch takes the mean."""',
        *(f"    {line}" for line in body),
        "",
        "",
    )


def _optimizer(recipe: Recipe) -> str:
    name, momentum = {
        "adam": ("torch.optim.Adam", "betas=(MOMENTUM, 0.999)"),
        "muon": ("Muon", "momentum=MOMENTUM"),
    }.get(recipe.optimizer, ("torch.optim.SGD", "momentum=MOMENTUM"))
    arguments = f"net.parameters(), lr=LEARNING_RATE, {momentum}"
    if recipe.weight_decay:
        arguments = f"\n    {arguments}, weight_decay=WEIGHT_DECAY\n"
    if recipe.has_constant_rate:
        return f"optimizer = {name}({arguments})"
    return _lines(
        f"optimizer = {name}({arguments})",
        "steps = EPOCHS * math.ceil(len(train_labels) / BATCH_SIZE)",
        _lifted("optimizers", "WARM_UP"),
        "scheduler = torch.optim.lr_scheduler.LambdaLR(",
        "    optimizer, lambda n: min((n + 1) / steps / WARM_UP, 1, (1 - n / steps) / COOL_DOWN)",
        ")",
    )


def _loop(recipe: Recipe) -> str:
    examples = min(recipe.train_size or MNIST_SIZE, MNIST_SIZE)
    # With short epochs the count runs on from one to the next, or nothing would be printed.
    counts_each_epoch = math.ceil(examples / recipe.batch_size) >= REPORT_EVERY
    fills = recipe.optimizer == "muon" and examples > recipe.batch_size
    mean = f"running_loss / {REPORT_EVERY}"
    images = "warp(train_images[batch])" if recipe.augmentation else "train_images[batch]"
    return _lines(
        counts_each_epoch or "count, running_loss = 0, 0.0",
        "for epoch in range(EPOCHS):",
        counts_each_epoch and "    count, running_loss = 0, 0.0",
        "    order = torch.randperm(len(train_labels))",
        fills
        and "    order = torch.cat([order, order[: -len(order) % BATCH_SIZE]])  # full batches",
        "    for batch in order.split(BATCH_SIZE):",
        "        optimizer.zero_grad()",
        f"        outputs = net({images})",
        "        loss = criterion(outputs, train_labels[batch])",
        "        loss.backward()",
        "        optimizer.step()",
        recipe.has_constant_rate or "        scheduler.step()",
        "",
        "        count, running_loss = count + 1, running_loss + loss.item()",
        f"        if count % {REPORT_EVERY} == 0:",
        f'            print(f"[{{epoch + 1}}, {{count:5d}}] loss: {{{mean}:.3f}}")',
        "            running_loss = 0.0",
    )


_TEST = """\
@torch.no_grad()
def accuracy(images, labels):
    answers = torch.cat([net(part).argmax(dim=1) for part in images.split(1000)])
    return 100 * (answers == labels).sum().item() / len(labels)


net.eval()
print(f"Accuracy on training set: {accuracy(train_images, train_labels):.2f} %")
print(f"Accuracy on test set: {accuracy(test_images, test_labels):.2f} %")"""


def _lifted(module: str, name: str) -> str:
    """Training's own source for `name` and all that it uses, where torch has nothing like it."""
    source = (files("digitpad.training") / f"{module}.py").read_text(encoding="utf-8")
    lines = source.splitlines()
    definitions: dict[str, ast.stmt] = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            definitions[node.name] = node
        elif isinstance(node, ast.Assign):
            definitions |= dict.fromkeys(_names(node.targets[0]), node)
    needed: list[ast.stmt] = [definitions[name]]
    for node in needed:  # it grows on the way
        needed += {definitions[used] for used in _names(node) & definitions.keys()} - set(needed)
    return "".join(
        ("\n" if isinstance(node, ast.Assign) else "\n\n\n")
        + "\n".join(lines[node.lineno - 1 : node.end_lineno])
        for node in sorted(needed, key=lambda node: node.lineno)
    ).lstrip()


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
