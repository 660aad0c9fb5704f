"""Retakes the window's and the sheets' pictures and demo.gif in docs/images."""

import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import driver
from digitpad_gui.shell.process import make_application
from digitpad_gui.shell.window import FIRST_SIZE
from digitpad_gui.state.ink import Mode
from digitpad_gui.widgets.images import from_qimage
from handwriting import DIGITS, LETTER_W, placed

IMAGES = Path(__file__).parents[1] / "docs" / "images"
FRAME_MS = 60
TRAINING_FRAMES = 24  # the run is shown faster than life
GIF_WIDTH = 1000
JPEG_QUALITY = 88  # for the pictures that show a photo, which PNG stores poorly


class Film:
    def __init__(self, window):
        self.window, self.frames, self.durations = window, [], []

    def shoot(self, milliseconds=FRAME_MS):
        driver.pause(0)
        image = Image.fromarray(from_qimage(self.window.grab().toImage())).convert("RGB")
        image.thumbnail((GIF_WIDTH, GIF_WIDTH), Image.Resampling.LANCZOS)
        self.frames.append(image)
        self.durations.append(milliseconds)

    def write(self, strokes, *, hold):
        moves = driver.pen_moves(driver.pad_of(self.window), driver.dense(strokes))
        for count, _ in enumerate(moves):
            if count % 4 == 0:
                self.shoot()
        driver.settle(self.window)
        self.shoot(hold)

    def save(self, path):
        """With one palette and no dithering, a frame stores only the pixels that changed."""
        some = self.frames[:: len(self.frames) // 12]
        sheet = Image.new("RGB", (some[0].width, some[0].height * len(some)))
        for index, frame in enumerate(some):
            sheet.paste(frame, (0, index * frame.height))
        palette = sheet.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=4)
        first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in self.frames)
        first.save(
            path, save_all=True, append_images=rest, duration=self.durations, loop=0, optimize=True
        )


def number(text):
    return [s for i, c in enumerate(text) for s in placed(DIGITS[int(c)], 54 * i + 8, 18, 0.62)]


def demo(window):
    film = Film(window)
    film.shoot(900)
    film.write(placed(DIGITS[8], 20), hold=1200)
    window.ink.clear()
    film.write(placed(LETTER_W, 10, 5, 0.9), hold=1200)
    window.ink.clear()
    driver.open_tab(window, "Explain").views.open("Layers")
    film.write(placed(DIGITS[2], 20), hold=1200)
    driver.open_tab(window, "Explain").views.open("Softmax")
    window.ink.set_mode(Mode.NUMBER)
    film.shoot(500)
    film.write(number("375"), hold=1500)
    driver.set_recipe(window, "standard")
    window.model_menu.train.trigger()
    shots = 0
    while window.trainer.is_training:
        progress = window.trainer.progress
        if progress.batches_done * TRAINING_FRAMES > shots * progress.batches:
            film.shoot(2 * FRAME_MS)
            shots += 1
        driver.pause(0.05)
    driver.idle(window)
    driver.pause(0.6)  # the bars glide
    film.shoot(2500)
    film.save(IMAGES / "demo.gif")


def still(window, name, strokes):
    driver.idle(window)
    driver.draw(window, driver.dense(strokes))
    driver.settle(window)
    driver.idle(window)
    window.grab().save(str(IMAGES / name))


def sheets(window):
    window.help_menu.example.trigger()
    driver.idle(window)
    window.sheets.go_to_doubt()
    driver.pause(0.1)
    window.grab().save(str(IMAGES / "sheets.jpg"), quality=JPEG_QUALITY)
    window.sheets.go_to_page(0)
    window.sheet_menu.form.trigger()
    window.set_theme("dark")
    driver.pause(0.1)
    window.grab().save(str(IMAGES / "sheets-form.jpg"), quality=JPEG_QUALITY)


@contextmanager
def first_launch(theme):
    with tempfile.TemporaryDirectory() as home:
        os.environ["DIGITPAD_HOME"] = home
        window = driver.open_window()
        window.set_theme(theme)
        window.resize(FIRST_SIZE)
        driver.pause(0.1)
        yield window
        window.close()


if __name__ == "__main__":
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5", LANGUAGE="en")
    application = make_application()
    with first_launch("light") as window:
        still(window, "window.png", placed(DIGITS[3], 22))
    with first_launch("dark") as window:
        window.ink.set_mode(Mode.NUMBER)
        driver.open_tab(window, "Explain")
        still(window, "window-dark.png", number("2048"))
    with first_launch("light") as window:
        sheets(window)
    with first_launch("light") as window:
        demo(window)
    os.environ["LANGUAGE"] = "zh_CN"
    with first_launch("light") as window:
        driver.open_tab(window, "Explain")
        still(window, "window-zh-CN.png", placed(DIGITS[3], 22))
