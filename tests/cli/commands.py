"""Runs the collide2d program that the environment variable COLLIDE2D names, as a user would."""

import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

FIXTURES = Path(__file__).resolve().parent.parent / "level" / "fixtures"
CAVE = str(FIXTURES / "cave.tmx")
CASTLE = str(FIXTURES / "castle.ldtk")
SVG = "{http://www.w3.org/2000/svg}"


class Commands(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *arguments: str, code: int = 0) -> "subprocess.CompletedProcess[str]":
        done = subprocess.run(
            [os.environ["COLLIDE2D"], *arguments], capture_output=True, encoding="utf-8"
        )
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def hits(self, *arguments: str) -> Any:
        return json.loads(self.call("query", "--json", *arguments).stdout)["hits"]

    def map_with_object(self, name: str, layer: str) -> str:
        path = self.folder / "map.tmj"
        things = [{"name": name, "width": 8, "height": 8, "properties": {name: name}}]
        layers = [{"type": "objectgroup", "name": layer, "objects": things}]
        path.write_text(json.dumps({"tilewidth": 8, "tileheight": 8, "layers": layers}))
        return str(path)

    def test_help_and_version_succeed(self) -> None:
        self.assertIn("collide2d svg FILE -o OUT", self.call("--help").stdout)
        self.assertIn("Usage:", self.call("query", "-h").stdout)
        self.assertRegex(self.call("--version").stdout, r"^collide2d \d+\.\d+\.\d+\n$")

    def test_a_bad_command_line_gives_2_and_says_why(self) -> None:
        for words, *arguments in [
            ("Usage:",),
            ("not draw", "draw", CAVE),
            ("no file", "info"),
            ("is a second", "info", CAVE, CAVE),
            ("no option --fast", "info", CAVE, "--fast"),
            ("takes no value", "info", CAVE, "--json=1"),
            ("needs a value", "info", CAVE, "--level"),
            ("needs -o", "svg", CAVE),
            ("needs a probe", "query", CAVE),
            ("needs 2 numbers", "query", CAVE, "--point", "1"),
            ("needs 2 numbers", "query", CAVE, "--point", "1,2,3"),
            ("needs 2 numbers", "query", CAVE, "--point", "nan", "2"),
            ("needs numbers", "info", CAVE, "--solid", "tile:x"),
            ("is negative", "query", CAVE, "--circle", "0", "0", "-1"),
        ]:
            done = self.call(*arguments, code=2)
            self.assertIn(words, done.stderr)
            self.assertEqual(done.stdout, "")

    def test_a_failure_gives_1_and_says_why(self) -> None:
        nowhere = str(self.folder / "no" / "such")
        for words, *arguments in [
            ("there is no such file", "info", nowhere, "--json"),
            ("cave.tsx:2: this is a Tiled tileset", "info", str(FIXTURES / "cave.tsx")),
            ('no level called "Roof"', "info", CASTLE, "--level", "Roof"),
            ("outside the root", "info", CAVE, "--root", str(self.folder)),
            ("such", "svg", CAVE, "-o", nowhere),
        ]:
            done = self.call(*arguments, code=1)
            self.assertIn(words, done.stderr)
            self.assertEqual(done.stdout, "")

    def test_info_says_what_is_solid_and_why(self) -> None:
        text = self.call("info", CAVE, "--strict").stdout
        self.assertIn('layer "Höhle/Terrain": 18 filled cells', text)
        self.assertRegex(text, r"4 solid +the tile has collision shapes")

    def test_info_counts_cells_and_objects_as_json(self) -> None:
        levels = json.loads(self.call("info", CASTLE, "--json").stdout)["levels"]
        self.assertEqual(
            [(level["name"], level["objects"]) for level in levels],
            [("Keep/Hall", 2), ("Dungeon/Hall", 0), ("Dungeon/Cell", 0)],
        )
        self.assertEqual(
            [(layer["name"], layer["filled_cells"]) for layer in levels[0]["layers"]],
            [("Props", 2), ("Grid", 6)],
        )

    def test_a_level_with_nothing_solid_says_what_to_do(self) -> None:
        path = self.map_with_object("rock", "Things")
        self.assertIn("or --solid", self.call("info", path, "--strict", code=1).stdout)
        self.assertIn("warning: ", self.call("svg", path, "-o", "-").stderr)
        self.assertNotIn("warning", self.call("info", path, "--solid", "Things").stdout)

    def warnings(self, *arguments: str) -> list[str]:
        return list(json.loads(self.call("info", "--json", *arguments).stdout)["warnings"])

    def test_either_option_that_a_warning_offers_settles_it(self) -> None:
        offered = 0
        for path in [CASTLE, *map(str, sorted((FIXTURES / "marks").iterdir()))]:
            before = self.warnings(path)
            for warning in [text for text in before if ": pass --" in text]:
                words = shlex.split(warning.split(": pass ")[1])
                for option in words[:2], words[3:]:
                    after = [text for text in self.warnings(path, *option)
                             if "nothing in level" not in text]
                    self.assertLessEqual(set(after), set(before) - {warning}, option)
                    offered += 1
        self.assertGreater(offered, 10)

    def test_any_name_is_offered_in_a_form_that_selects_it(self) -> None:
        for name in ["it's $x", "tile:4", "a,class:b", "back\\,slash\\", "-x=1", "", "H\u00f6hle"]:
            path = self.map_with_object("", name)
            layer = shlex.split(self.warnings(path)[0].split("any of: ")[1])[0]
            self.assertEqual(self.warnings(path, "--solid", layer), [], name)

    def test_a_rule_that_matches_nothing_fails_a_strict_run(self) -> None:
        done = self.call("info", CAVE, "--strict", "--solid", "Terain", code=1)
        self.assertIn("the nearest match is H\u00f6hle/Terrain", done.stdout)
        self.call("info", CAVE, "--strict", "--solid=Terrain,tile:0")

    def test_shapes_find_cells_and_objects(self) -> None:
        found = self.hits(CAVE, "--rect", "100", "20", "20", "50")
        self.assertEqual(
            [(hit["role"], hit.get("cell")) for hit in found],
            [("solid", [7, 3]), ("water", [6, 4]), ("solid", [7, 4]), ("sensor", None)],
        )
        self.assertEqual(found[2]["tile"]["properties"]["friction"], 0.75)
        self.assertEqual(found[3]["object"]["name"], "exit")
        hexagons = str(FIXTURES / "drawn" / "infinite_hexagonal.tmx")
        self.assertEqual(self.hits(hexagons, "--circle=-28,-8,1")[0]["cell"], [-2, -1])
        self.assertEqual(self.call("query", CAVE, "--point", "-5", "-5").stdout, "no hit\n")

    def test_a_ray_passes_sensors_and_stops_at_what_blocks(self) -> None:
        (hit,) = self.hits(CAVE, "--ray", "56", "0", "0", "128")
        self.assertEqual((hit["cell"], hit["fraction"], hit["normal"]), ([3, 4], 0.5, [0, -1]))
        (hit,) = self.hits(CAVE, "--ray", "56", "0", "0", "128", "--solid", "class:ladder")
        self.assertEqual(hit["point"], [56, 16])
        ignored = ("--ignore", "property:friction=0.75")
        self.assertEqual(self.hits(CAVE, "--ray", "56", "0", "0", "128", *ignored), [])

    def test_the_picture_has_a_colour_and_a_legend_for_each_role(self) -> None:
        path = self.folder / "cave.svg"
        self.call("svg", CAVE, "-o", str(path))
        root = ElementTree.parse(path).getroot()
        texts = {text.text for text in root.iter(SVG + "text")}
        for entry in ["solid: Terrain, Things, Collisions", "one-way: Terrain", "ladder: Terrain",
                      "water: Terrain", "sensor: Terrain, Things", "not colliding: Things", "keg"]:
            self.assertIn(entry, texts)
        for colour in ["#1f2933", "#009e73", "#e69f00", "#0072b2", "#cc79a7"]:
            self.assertGreaterEqual(path.read_text(encoding="utf-8").lower().count(colour), 2)

    def test_names_stay_text(self) -> None:
        name = "</text><script>&\"\\ é"
        path = self.map_with_object(name + "\x1b\x9b\n", name + " collision")
        (hit,) = self.hits(path, "--point", "4", "4")
        self.assertEqual(hit["object"]["name"], name + "\x1b\x9b\n")
        report = json.loads(self.call("info", path, "--json").stdout)
        self.assertEqual(report["levels"][0]["object_layers"][0]["name"], name + " collision")
        self.assertNotRegex(self.call("query", path, "--point", "4", "4").stdout, "[\x1b\x9b]")
        root = ElementTree.fromstring(self.call("svg", path, "-o", "-").stdout)
        self.assertEqual(list(root.iter(SVG + "script")), [])
        self.assertIn(f"solid: {name} collision", [text.text for text in root.iter(SVG + "text")])


if __name__ == "__main__":
    unittest.main()
