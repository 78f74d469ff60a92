"""The sources' structure: includes lead only downwards, and a type has one definition."""
import graphlib
import re
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# What each folder may include, besides itself.
BELOW = {
    "base": set(),
    "model": {"base"},
    "acquisition": {"base"},
    "tracking": {"base", "acquisition"},
    "calibration": {"base", "acquisition", "model"},
    "experiments": {"base", "acquisition", "model", "tracking", "calibration"},
    "reports": {"base", "acquisition", "model", "tracking", "calibration", "experiments"},
    "app": {"base", "acquisition", "model", "tracking", "calibration", "experiments", "reports"},
}
SOURCES = {
    path.relative_to(ROOT): path.read_text(encoding="utf-8")
    for layer in BELOW
    for path in (ROOT / layer).rglob("*")
    if path.suffix in (".h", ".cpp")
}
INCLUDES = [
    (source, Path(name))
    for source, text in SOURCES.items()
    for name in re.findall(r'^#include "(.+)"', text, re.M)
    if Path(name).parts[0] in (*BELOW, "tests")
]


class Layers(unittest.TestCase):
    def test_folders_include_only_downwards(self):
        self.assertGreater(len(INCLUDES), 100)
        upwards = [
            f"{source} includes {header}"
            for source, header in INCLUDES
            if header.parts[0] not in BELOW[source.parts[0]] | {source.parts[0]}
        ]
        self.assertFalse(upwards, "\n".join(upwards))

    def test_subfolders_include_each_other_in_no_cycle(self):
        """Files directly in a layer count singly: some lie below its subfolders, some above."""
        def unit(path):
            return path.parent if len(path.parts) > 2 else path.with_suffix("")

        uses = defaultdict(dict)
        for source, header in INCLUDES:
            if unit(source) != unit(header):
                uses[unit(source)][unit(header)] = f"{source} includes {header}"
        try:
            graphlib.TopologicalSorter(uses).prepare()
        except graphlib.CycleError as error:
            cycle = error.args[1]
            self.fail("\n".join(uses[user][used] for used, user in zip(cycle, cycle[1:])))

    def test_no_source_defines_a_type_that_another_file_defines(self):
        """The compiler finds clashes between headers (every_header), but never sees two sources."""
        definers = defaultdict(list)
        for source, text in SOURCES.items():
            shared = re.sub(r"^namespace (?!slipfit \{).*?^\}  // namespace.*?$", "", text, flags=re.M | re.S)
            for name in re.findall(r"^(?:struct|class|enum class|enum) (\w+)(?: final)?(?: : .*)? \{", shared, re.M):
                definers[name].append(str(source))
        self.assertIn("Measurement", definers)
        self.assertEqual({name: files for name, files in definers.items() if len(files) > 1}, {})
