"""No command costs the user a file, and an interrupted one spoils nothing."""
import os
import shutil
import signal
import subprocess
import time

from program import EXAMPLES, PROGRAM, ROOT, ProgramTest

BENCH, RIG, TABLE = EXAMPLES / "bench.mp4", EXAMPLES / "bench.toml", EXAMPLES / "table1.csv"
OLD_RESULTS = ROOT / "tests/data/format1/results"
SMALL_MAP = ["basins", "--x", "phi0=0:1:2", "--y", "rate0=0:1:2"]
FOLDER_COMMANDS = [
    (["analyze", TABLE], ["report.html", "launches.csv", "launch-1.csv", "figures/budget.svg", "reuse/files.txt"]),
    (["simulate", "ladder"], ["report.html", "motion.csv"]),
    (SMALL_MAP, ["report.html", "basins.png"]),
    (["compare", OLD_RESULTS, OLD_RESULTS], ["comparison.html"]),
]
FILE_COMMANDS = [
    ["leds", BENCH, "--at", "813,200", "-o"],
    ["track", BENCH, "--ball", "1017,406,46", "--to", "3", "-o"],
    ["simulate", "ladder", "--cases", "cases.csv", "-o"],
    ["setup", BENCH, "-o"],
    ["init"],
]


class OutputsTest(ProgramTest):
    def write(self, name, text="mine"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def files(self, folder="."):
        return {p: p.is_file() and p.read_bytes() for p in (self.folder / folder).rglob("*")}

    def refused(self, *words, saying):
        before = self.files()
        self.assertIn(saying, self.slipfit(*words, status=1).stderr)
        self.assertEqual(self.files(), before)

    def test_a_file_of_the_users_is_never_replaced(self):
        for words, names in FOLDER_COMMANDS:
            for name in names:
                with self.subTest(f"{words[0]} {name}"):
                    path = self.write(f"out/{name}")
                    self.refused(*words, "-o", "out", saying=name)
                    path.unlink()

    def test_own_files_are_replaced_only_until_the_user_changes_one(self):
        for words, names in FOLDER_COMMANDS:
            with self.subTest(words[0]):
                notes = self.write(f"{words[0]}/notes.txt")
                for _ in range(2):
                    self.slipfit(*words, "-o", words[0])
                self.assertEqual(notes.read_text(), "mine")
                self.write(f"{words[0]}/{names[0]}")
                self.refused(*words, "-o", words[0], saying="changed")

    def test_the_refusal_comes_before_the_work(self):
        self.write("launch-1.mp4")
        self.write("junk.mp4", "\0")  # Reading it would give another error.
        self.refused("analyze", "junk.mp4", "--overlay", "-o", ".", saying="launch-1.mp4")

    def test_the_users_video_outlasts_runs_in_its_folder(self):
        video = self.write("launch-1.mp4")
        for _ in range(2):
            self.slipfit("analyze", TABLE, "-o", ".")
        self.assertEqual(video.read_text(), "mine")

    def test_no_link_is_written_through(self):
        self.write("cases.csv", "mu\n0.2\n")
        (self.folder / "out").mkdir()
        for name, target in ("report.html", self.write("kept/a")), ("results.json", "gone"), ("figures", "../kept"):
            (self.folder / "out" / name).symlink_to(target)
            self.refused("analyze", TABLE, "-o", "out", saying="symbolic link")
            (self.folder / "out" / name).unlink()
        (self.folder / "link.csv").symlink_to("gone")
        for words in FILE_COMMANDS:
            self.refused(*words, "link.csv", saying="symbolic link")

    def test_the_named_file_is_replaced_unless_it_is_an_input_under_another_name(self):
        words = ["simulate", "ladder", "--cases", self.write("cases.csv", "mu\n0.2\n"), "--rig", "rig.toml", "-o"]
        os.link(self.write("rig.toml", "# mine"), self.folder / "rig.csv")
        os.link(self.folder / "cases.csv", self.folder / "same.csv")
        for name in "rig.csv", "same.csv":
            self.refused(*words, name, saying="overwritten")
        named = self.write("named.csv")
        self.slipfit(*words, named)
        self.assertEqual(self.slipfit(*words, "/dev/stdout").stdout, named.read_text())
        self.run_words("sh", "-c", '"$@" /dev/stdout > sent.csv', "sh", PROGRAM, *words)
        self.assertEqual((self.folder / "sent.csv").read_text(), named.read_text())

    def test_with_no_folder_named_other_inputs_get_the_next_and_a_rerun_gets_its_own(self):
        self.slipfit("analyze", TABLE)
        first = self.files("slipfit-results")
        lines = TABLE.read_text().splitlines()
        self.write(TABLE.name, "\n".join(lines[:15]))
        for rate in 240, 120:
            done = self.slipfit("analyze", TABLE.name, "--fps", rate)
            self.assertIn("Report: slipfit-results-2/report.html", done.stdout)
            self.assertIn("slipfit-results-2", done.stderr)
        self.assertEqual(self.files("slipfit-results"), first)
        shutil.copy(TABLE, self.folder / "moved.csv")
        self.assertIn("Report: slipfit-results/", self.slipfit("analyze", "moved.csv").stdout)
        self.write("slipfit-results/report.html")
        self.assertIn("Report: slipfit-results-3/", self.slipfit("analyze", TABLE).stdout)

    def test_with_no_output_named_simulate_and_setup_replace_nothing_else(self):
        for mu, folder in ("0.1", "simulation/"), ("0.2", "simulation-2/"), ("0.1", "simulation/"):
            self.assertIn(folder, self.slipfit("simulate", "ladder", "--set", f"mu={mu}").stdout)
        page = self.write("setup.html")
        self.assertIn("setup-2.html", self.slipfit("setup", BENCH).stdout)
        self.assertEqual(page.read_text(), "mine")

    def test_a_folder_without_digests_is_kept(self):
        shutil.copytree(OLD_RESULTS, self.folder / "slipfit-results")
        self.refused("analyze", TABLE, "-o", "slipfit-results", saying="earlier release")
        self.assertIn("slipfit-results-2/", self.slipfit("analyze", "slipfit-results").stdout)

    def test_an_interrupted_batch_leaves_only_its_cache_and_resumes_from_it(self):
        (self.folder / "second.mp4").write_bytes(BENCH.read_bytes() + b"\0\0\0\x08free")
        words = ["analyze", BENCH, "second.mp4", "--rig", RIG, "--threads", "1"]
        reuse = self.folder / "slipfit-results/reuse"
        with subprocess.Popen([PROGRAM, *words], cwd=self.folder) as run:
            while run.poll() is None and not list(reuse.glob("*.measurement")):
                time.sleep(0.005)
            run.terminate()
        self.assertEqual(run.returncode, -signal.SIGTERM)
        (cached,) = [path for path in reuse.parent.rglob("*") if path.is_file()]
        written = cached.stat().st_ino
        self.assertIn("Report: slipfit-results/", self.slipfit(*words).stdout)
        self.assertEqual(cached.stat().st_ino, written)
        cached.write_text("mine")
        self.slipfit(*words)
        self.assertEqual(cached.read_text(), "mine")
