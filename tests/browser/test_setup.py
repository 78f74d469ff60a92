"""The page of `slipfit setup`, clicked as a user would, and the rig file that it hands back."""
import functools
import json
import shutil
import subprocess
import time
import tomllib
import unittest
from pathlib import Path

from harness import EXAMPLES, PHONE, ROOT, PageTest, scratch, slipfit
from selenium.webdriver import ActionChains, Keys

VIDEO = EXAMPLES / "bench.mp4"
RIG = EXAMPLES / "bench.toml"
TRUTH = json.loads((ROOT / "tests/data/bench.truth.json").read_text())
# Two ticks 180 mm apart on the graduated edge, in the picture at half its size.
MARK_A_PX, MARK_B_PX = (104.0, 214.3), (526.1, 227.0)


@functools.cache
def page_of(video: Path, rig: Path = RIG) -> Path:
    page = scratch() / "setup.html"
    slipfit("setup", video, "--rig", rig, "-o", page)
    return page


class SetupPage(PageTest):
    def point_at(self, x_px: float, y_px: float, video_width: int = 1280) -> ActionChains:
        box = self.driver.execute_script(
            "const stage = document.getElementById('stage');"
            "stage.scrollIntoView({block: 'center'});"
            "return stage.getBoundingClientRect().toJSON();"
        )
        zoom = box["width"] / video_width
        actions = ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(
            round(box["x"] + (x_px + 0.5) * zoom), round(box["y"] + (y_px + 0.5) * zoom)
        )
        return actions

    def choose(self, target: str) -> None:
        self.find(f"#{target} [type=radio]").click()

    def rig(self) -> dict:
        return tomllib.loads(self.find("#rig").get_property("value"))

    def statuses(self) -> list[str]:
        return [badge.text for badge in self.find_all("#targets .target > span")]

    def download(self) -> Path:
        folder = scratch()
        self.driver.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)}
        )
        self.find("#download").click()
        deadline = time.monotonic() + 60
        while not (folder / "rig.toml").exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        return folder / "rig.toml"

    def test_shows_what_was_found_and_keeps_the_rig(self) -> None:
        self.open(page_of(VIDEO))
        self.assertEqual(self.statuses(), ["found"] * 3 + ["ruler found"] * 2)
        for led in ("release_led", "detach_led"):
            for axis, true in zip("xy", TRUTH[f"{led}_px"]):
                found = float(self.find(f"#{led}-{axis}").get_attribute("placeholder"))
                self.assertAlmostEqual(found, true, delta=15)  # The truth is the LED's tip.
        self.assertEqual(self.find("#picture").get_property("naturalWidth"), 1280)
        given, rig = tomllib.loads(RIG.read_text()), self.rig()
        self.assertEqual(rig["hints"], {})
        self.assertEqual(rig["body"]["length_mm"], given["body"]["length_mm"])
        self.assertEqual(rig["ruler"]["above_mm"], given["ruler"]["above_mm"])
        self.assert_no_overflow()
        self.assert_contrast()

    def test_fits_a_phone(self) -> None:
        self.open(page_of(VIDEO), PHONE)
        self.assert_no_overflow()

    def test_the_magnifier_follows_the_pointer(self) -> None:
        def brightness_near(x_px: float, y_px: float) -> int:
            self.point_at(x_px, y_px).perform()
            return self.driver.execute_script(
                "const canvas = document.getElementById('magnifier');"
                "const probe = new OffscreenCanvas(1, 1).getContext('2d');"
                "probe.drawImage(canvas, -canvas.width / 2 - 4, -canvas.height / 2 - 4);"
                "return Math.max(...probe.getImageData(0, 0, 1, 1).data.slice(0, 3));"
            )

        self.open(page_of(VIDEO))
        self.choose("mark_a")
        self.assertGreater(brightness_near(*TRUTH["release_led_px"]), 220)
        self.assertLess(brightness_near(400, 240), 80)  # The battery.

    def test_a_click_places_a_mark_and_keys_adjust_it(self) -> None:
        self.open(page_of(VIDEO))
        self.point_at(1000, 400).click().perform()
        x, y, radius = self.rig()["hints"]["ball"]
        self.assertAlmostEqual(x, 1000, delta=1)
        self.assertAlmostEqual(y, 400, delta=1)
        self.find("#stage").send_keys(Keys.RIGHT, Keys.UP, Keys.UP, "+")
        for got, expected in zip(self.rig()["hints"]["ball"], (x + 0.25, y - 0.5, radius + 1)):
            self.assertAlmostEqual(got, expected)
        self.find("#stage").send_keys(Keys.DELETE, ".")
        self.find("[data-takes-frame=first]").click()
        shown = int(self.find("#picture").get_attribute("alt").split()[1])
        self.assertEqual(self.rig()["hints"], {"frames": [shown, TRUTH["frames"] - 1]})

    def test_a_name_stays_text_and_its_own_table_takes_the_hints(self) -> None:
        folder = scratch()
        video = folder / '<b>"a"&.mp4'
        shutil.copy(VIDEO, video)
        rig = folder / "rig.toml"
        rig.write_text(f"[inputs.'{video.name}']\nhints.frames = [0, 20]\nlaunch.angle_deg = 35\n")
        self.open(page_of(video, rig))
        self.assertEqual(self.find("h1").text, f"Set up {video.name}")
        self.assertEqual(self.statuses(), ["not found"] * 5)
        self.point_at(1000, 400).click().perform()
        own = self.rig()["inputs"][video.name]
        self.assertEqual(own["launch"], {"angle_deg": 35})
        self.assertEqual(sorted(own["hints"]), ["ball", "frames"])

    @unittest.skipUnless(shutil.which("ffmpeg"), "no ffmpeg")
    def test_lights_that_switch_with_no_launch_are_not_called_leds(self) -> None:
        video = scratch() / "lights.mp4"
        scene = "color=gray:s=320x240:r=240:d=1.2" + "".join(
            f",drawbox={x}:60:10:10:white:fill:enable='lt(n,{frame})'"
            for x, frame in ((100, 60), (200, 180))
        )
        subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", scene, video], check=True)
        self.open(page_of(video))
        self.assertIn("No launch of the ladder", self.find(".result").text)
        self.assertEqual(set(self.statuses()), {"not found"})

    def test_two_clicked_marks_stand_in_for_a_hidden_ruler(self) -> None:
        if not shutil.which("ffmpeg"):
            print("SKIPPED the hidden ruler, for lack of the ffmpeg program")
            raise unittest.SkipTest("no ffmpeg")
        video = scratch() / "hidden.mp4"
        smear = "scale=640:360,split[a][b];[b]crop=640:60:0:212,avgblur=40:7:1[c];[a][c]overlay=0:212"
        subprocess.run(
            ["ffmpeg", "-v", "error", "-i", VIDEO, "-vf", smear, "-preset", "ultrafast", "-crf", "16", video],
            check=True,
        )
        self.open(page_of(video))
        self.assertIn("no ruler", self.find(".result").text)
        self.assertEqual(self.statuses(), ["found"] * 3 + ["not found"] * 2)
        self.point_at(*MARK_A_PX, video_width=640).click().perform()  # The page starts with the missing mark.
        self.choose("mark_b")
        self.point_at(*MARK_B_PX, video_width=640).click().perform()
        self.assertIn("distance", self.find("#problems").text)
        self.find("#ruler_marks_apart_mm").send_keys("180")
        self.assertFalse(self.find("#problems").is_displayed())

        folder = scratch()
        slipfit("analyze", video, "--rig", self.download(), "-o", folder)
        results = json.loads((folder / "results.json").read_text())
        mu = results["parameters"]["mu"]
        self.assertLess(abs(mu["value"] - TRUTH["launches"][0]["mu"]), 2 * mu["u"])
        self.assertLess(mu["u"], 0.01)
        self.assertNotEqual(results["verdict"], "inconsistent")
