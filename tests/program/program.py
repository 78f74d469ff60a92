"""Runs the program, named by $SLIPFIT, in a scratch folder."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
PROGRAM = Path(os.environ.get("SLIPFIT", ROOT / "build/slipfit")).resolve()


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def run_words(self, *words, status=0, **more):
        done = subprocess.run(
            list(map(str, words)), cwd=self.folder, capture_output=True, text=True, timeout=600, **more
        )
        self.assertEqual(done.returncode, status, f"{words}\n{done.stdout}{done.stderr}")
        return done

    def slipfit(self, *words, **more):
        return self.run_words(PROGRAM, *words, **more)
