#!/usr/bin/env python3
"""Record the real workbench as a GIF, with the manual's stills beside it: record.py LANCET OUT.gif

It types into a tmux server of its own, in an empty folder, and draws what the terminal shows. Waits for runs are sped up.
Needs tmux, pillow, pyte and the DejaVu fonts, and downloads the guide.
"""
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyte
from PIL import Image, ImageColor, ImageDraw, ImageFont

LANCET, OUT = (Path(argument).resolve() for argument in sys.argv[1:])
COLUMNS, ROWS, WIDTH, HEIGHT = 120, 36, 8, 16
FONTS = {False: ImageFont.truetype("DejaVuSansMono.ttf", 13), True: ImageFont.truetype("DejaVuSansMono-Bold.ttf", 13)}
PAPER, INK = "#16181d", "#d8dee9"
NAMED = dict(black="#3b4252", red="#e06c75", green="#98c379", brown="#e5c07b", blue="#61afef", magenta="#c678dd", cyan="#56b6c2", white=INK)
# By their bits: upper left, upper right, lower left, lower right.
QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
frames = []


def tmux(*arguments):
    command = ["tmux", "-u", "-f", "/dev/null", "-S", "./socket", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def colour(name, default):
    return ImageColor.getrgb(default if name == "default" else NAMED.get(name.removeprefix("bright"), "#" + name))


def draw_cell(pen, left, top, cell):
    ink, paper = colour(cell.fg, INK), colour(cell.bg, PAPER)
    ink, paper = (paper, ink) if cell.reverse else (ink, paper)
    box = lambda x, y, width, height, fill: pen.rectangle([left + x, top + y, left + x + width - 1, top + y + height - 1], fill)
    box(0, 0, WIDTH, HEIGHT, paper)
    if cell.data in QUADRANTS:
        for bit in (bit for bit in range(4) if QUADRANTS.index(cell.data) >> bit & 1):
            box(bit % 2 * WIDTH // 2, bit // 2 * HEIGHT // 2, WIDTH // 2, HEIGHT // 2, ink)
    elif "\u2800" <= cell.data <= "\u28ff":
        for x, y in (dot for bit, dot in enumerate(BRAILLE_DOTS) if ord(cell.data) >> bit & 1):
            box(1 + 4 * x, 1 + 4 * y, 2, 2, ink)
    else:
        pen.text((left, top), cell.data, ink, FONTS[cell.bold])


def shoot(seconds):
    screen = pyte.Screen(COLUMNS, ROWS)
    pyte.Stream(screen).feed("\r\n".join(tmux("capture-pane", "-peN").splitlines()))
    image = Image.new("RGB", (COLUMNS * WIDTH, ROWS * HEIGHT))
    pen = ImageDraw.Draw(image)
    for y in range(ROWS):
        for x in range(COLUMNS):
            draw_cell(pen, x * WIDTH, y * HEIGHT, screen.buffer[y][x])
    frames.append((image.quantize(128, Image.Quantize.FASTOCTREE), int(1000 * seconds)))


def press(*keys, hold=1.0, still=None):
    tmux("send-keys", *keys)
    time.sleep(1.5)
    while any(words in tmux("capture-pane", "-p") for words in ["building…", "tracery…", "working…"]):
        time.sleep(0.5)
    shoot(hold)
    if still:
        frames[-1][0].save(OUT.with_name(still), optimize=True)


def until(words, every):
    while words not in tmux("capture-pane", "-p"):
        shoot(0.3)
        time.sleep(every)
    shoot(2)


with tempfile.TemporaryDirectory(prefix="lancet-") as folder:
    wall = [LANCET, "--workspace", "parts", *"stitch --windows 3 --width 5 --height 27 --sections 2 --out chapel.schem".split()]
    Path(folder, "parts").mkdir()
    subprocess.run(wall, cwd=folder, check=True)
    tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), "env", "COLORTERM=truecolor", LANCET)
    try:
        time.sleep(2)
        shoot(2.5)
        press("Right", hold=0.6)
        press("Right", hold=0.6)
        press("g", "b", hold=1.5)
        press("b", hold=1.5)
        press("b", "b", "b", hold=1.5)
        press("e", hold=1.2)
        press("Bspace", "b", "Up", hold=2, still="build.png")
        press("1", "Down", "Right", hold=2, still="windows.png")
        press("f", "chapel.schem")
        press("Enter")
        press("Enter", hold=1.5)
        press("L", hold=2, still="queue.png")
        press("Escape", hold=0.3)
        press("3", hold=2.5)
        press("d", "a medieval castle", hold=1.5)
        press("Enter", hold=0.3)
        until("Met: one piece", every=8)
        press("Enter", hold=1.5)
        for _ in range(4):
            press("Left", hold=0.6)
    finally:
        tmux("kill-server")
images, durations = zip(*frames)
images[0].save(OUT, save_all=True, append_images=images[1:], duration=durations, loop=0)
