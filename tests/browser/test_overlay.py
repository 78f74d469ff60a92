"""The video of `analyze --overlay`, as reached from the report."""
import csv

from harness import EXAMPLES, PageTest, scratch, slipfit

PLAY_TO_END = """
    const done = arguments[0];
    const video = document.querySelector("video");
    video.onerror = () => done({error: video.error.message});
    video.onended = () => done({width: video.videoWidth, seconds: video.currentTime});
    Object.assign(video, {muted: true, playbackRate: 4});
    video.play().catch((error) => done({error: error.message}));"""


class Overlay(PageTest):
    def test_plays_the_whole_launch_at_30_frames_a_second(self) -> None:
        folder = scratch()
        video, rig = EXAMPLES / "bench.mp4", EXAMPLES / "bench.toml"
        slipfit("analyze", video, "--rig", rig, "--overlay", "-o", folder)
        self.open(folder / "report.html")
        link = self.find("a[href$='.mp4']").get_dom_attribute("href")
        self.open(folder / link)
        played = self.driver.execute_async_script(PLAY_TO_END)
        self.assertEqual(played.get("width"), 1280, played)
        with (folder / "launch-1.csv").open(newline="", encoding="utf-8-sig") as table:
            frames = len(list(csv.DictReader(table)))
        self.assertAlmostEqual(played["seconds"], frames / 30, delta=0.04)
