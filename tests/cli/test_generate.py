import pytest
from program import ROOT, assert_refused, generate, run

# For n = 100, R = 1000, h = 1: the capacity and the first three items of the published instances.
PUBLISHED = {
    1: "995 94 485 506 326 416 248",
    2: "995 482 485 257 326 286 248",
    3: "997 585 485 194 94 426 326",
    4: "1097 485 585 94 194 326 426",
    5: "995 585 485 426 326 347 248",
    6: "997 485 485 94 94 326 326",
    9: "100099 485 100093 326 100005 248 100015",
    11: "970 114 582 38 194 133 679",
    12: "970 582 582 194 194 679 679",
    13: "970 234 114 39 19 1053 873",
    14: "997 294 94 706 506 616 416",
    15: "997 96 94 507 506 417 416",
    16: "997 403 94 886 506 814 416",
}


@pytest.mark.parametrize("kind", PUBLISHED)
def test_every_class_starts_as_published(kind):
    words = run("generate", "pisinger", "--class", kind, "--items", 100).stdout.split()
    assert (len(words), words[:8]) == (202, ["100", *PUBLISHED[kind].split()])


@pytest.mark.parametrize("items", [100, 500, 1000, 2000])
def test_the_shipped_instances_come_from_the_generator(items, tmp_path):
    shipped = ROOT / f"instances/knapPI_1_{items}_1000_1"
    assert generate(tmp_path / "a", 1, items).read_bytes() == shipped.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("pisinger --class 7 --items 5", "the classes are"),
        ("pisinger --class 1", "needs --items"),
        ("pisinger --items 5", "needs --class"),
        ("jooken --items 5 --class 1", "not an option of the jooken recipe"),
        ("pisinger --class 9 --items 5 --range 9", "10 or more"),
        ("pisinger --class 1 --items 5 --number 101", "--series"),
        ("random --class 1 --items 5", "is not one of"),
    ],
)
def test_a_bad_recipe_is_refused(arguments, cause):
    assert_refused(run("generate", *arguments.split()), cause)
