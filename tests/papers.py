"""Kinds of paper and light to lay under the tests' pictures."""

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter


def photographed(image, light=1.0, noise=3):
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(0.8))) * np.atleast_3d(light) * 0.85
    pixels += np.random.default_rng(0).normal(0, noise, pixels.shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def printed(image, lines, colour="#8090b0"):
    paper = Image.new("RGB", image.size, "white")
    for line in lines:
        ImageDraw.Draw(paper).line(line, colour, 2)
    return ImageChops.multiply(image, paper)


def ruled(image):
    return printed(image, [[(0, y), (image.width, y + 12)] for y in range(5, image.height, 85)])


def squared(image):
    uprights = [[(x, 0), (x - 10, image.height)] for x in range(20, image.width, 85)]
    return printed(ruled(image), uprights)


def bulging(image):
    x = np.arange(0, image.width + 9, 9)
    bend = 50 * (x / image.width - 0.4) ** 2
    return printed(image, [list(zip(x, y + bend, strict=True)) for y in range(0, 500, 85)])


def framed(image):
    right, bottom = image.width - 40, image.height - 40
    return printed(image, [[(40, 40), (right, 40), (right, bottom), (40, bottom), (40, 40)]], 0)


def dotted(image):
    places = np.random.default_rng(1).uniform(0, image.size, (60, 2))
    return printed(image, [[(x, y), (x + 1, y)] for x, y in places], "grey")


def shadowed(image):
    y, x = np.indices(image.size[::-1])
    return photographed(image, 1 - 0.5 * np.clip((x + 0.4 * y - 300) / 12, 0, 1))


def vignetted(image):
    return photographed(image, 1 - np.asarray(Image.radial_gradient("L").resize(image.size)) / 400)


def on_a_cluttered_desk(image):
    things = np.random.default_rng(2).integers(0, 200, (30, 40, 3), np.uint8)
    desk = Image.fromarray(things).resize((image.width + 300, image.height + 300))
    page = image.convert("RGBA").rotate(4, Image.Resampling.BICUBIC, expand=True)
    desk.paste(page, (130, 130), page)
    return desk


PAPERS = [ruled, squared, bulging, framed, dotted, shadowed, vignetted, on_a_cluttered_desk]
