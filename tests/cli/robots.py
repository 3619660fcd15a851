"""What the tests of robots share."""

import math
import os
import struct
import zipfile
from pathlib import Path

import pytest
from program import run_json

SIZES = {
    "halfcheetah": 390,
    "hopper": 243,
    "walker2d": 390,
    "swimmer": 178,
    "idp": 161,
    "reacher": 226,
    "pusher": 503,
    "humanoid": 4209,
    "standup": 4209,
}
PLANAR = list(SIZES)[:6]
FOLDER = os.environ.get("MOCHILA_MODELS") or Path.home() / ".local/share/mochila"
WHEEL = Path(FOLDER) / "brax-0.14.2-py3-none-any.whl"
HAS_MUJOCO = run_json("info")["mujoco"] is not None

needs_models = pytest.mark.skipif(not WHEEL.exists(), reason="the robots' models are not installed")
needs_mujoco = pytest.mark.skipif(not HAS_MUJOCO, reason="built without MuJoCo")
SIMULATORS = pytest.mark.parametrize(
    "simulator", ["planar", pytest.param("mujoco", marks=needs_mujoco)]
)


def robot(task, **settings):
    pairs = (("--set", f"{name}={value}") for name, value in settings.items())
    return ("pareto", "--problem", f"mo-{task}", *(word for pair in pairs for word in pair))


def wave(task, amplitude, frequency):
    numbers = (amplitude * math.sin((i + 1) * frequency) for i in range(SIZES[task]))
    return [struct.unpack("f", struct.pack("f", number))[0] for number in numbers]


def lines(policies):
    return "".join(",".join(map(repr, policy)) + "\n" for policy in policies).encode()


def returns(task, policies, **settings):
    result = run_json(*robot(task, **settings), "--evaluate", "-", stdin=lines(policies))
    return [[float(value) for value in point] for point in result["objectives"]]


def edited_model(folder, name, *replacements):
    with zipfile.ZipFile(WHEEL) as wheel:
        text = wheel.read(f"brax/envs/assets/{name}.xml").decode()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    path = folder / "edited.xml"
    path.write_text(text)
    return path


def outcome(result):
    return result["front"], result["solutions"]
