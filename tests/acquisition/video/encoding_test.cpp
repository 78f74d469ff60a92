#include "acquisition/video/encoding.h"

#include "tests/acquisition/video/clips.h"

namespace slipfit::testing {

TEST_CASE("a written video is H.264 in 4:2:0 with its index first, and appears only when whole") {
  const ScratchFolder folder;
  const cv::Rect odd(0, 0, clip_width - 1, clip_height - 1);
  {
    VideoWriter abandoned(folder / "a.mp4", odd.width, odd.height, 30);
    abandoned.add(numbered_picture(0)(odd));
  }
  CHECK(std::filesystem::is_empty(folder.path()));
  VideoWriter writer(folder / "a.mp4", odd.width, odd.height, 30);
  for (int number = 0; number < 40; ++number) writer.add(numbered_picture(number)(odd));
  writer.finish();

  const std::string bytes = contents_of(folder / "a.mp4");
  CHECK(bytes.find("moov") < bytes.find("mdat"));
  const auto video = open_video(folder / "a.mp4");
  CHECK(video->info().format.codec == "h264");
  CHECK(video->info().format.pixel_format == "yuv420p");
  CHECK(video->info().playback_rate_hz == doctest::Approx(30.0));
  const auto all = read_all(*video);
  REQUIRE(all.size() == 40);
  CHECK(number_shown(all[39]) == 39);
  CHECK(cv::norm(cv::Vec3d(to_rgb(all[9]).at<cv::Vec3b>(48, 16)) - cv::Vec3d(clip_colour)) < 6.0);
  CHECK_THROWS_AS(VideoWriter(folder / "absent" / "a.mp4", 16, 16, 30), InputError);
}

TEST_CASE("JPEG and PNG pictures read back with their colours") {
  for (const bool jpeg : {true, false}) {
    const ScratchFolder folder;
    for (const int number : {1, 2}) {
      const cv::Mat rgb = numbered_picture(number);
      const std::vector<std::uint8_t> bytes = jpeg ? encode_jpeg(rgb, 90) : encode_png(rgb);
      folder.write(fmt::format("{}.{}", number, jpeg ? "jpg" : "png"),
                   std::string(bytes.begin(), bytes.end()));
    }
    const cv::Mat rgb = to_rgb(read_all(*open_video(folder.path())).at(1));
    CHECK(cv::norm(rgb, numbered_picture(2), cv::NORM_L1) / (3.0 * rgb.total()) < 1.5);
  }
}

}  // namespace slipfit::testing
