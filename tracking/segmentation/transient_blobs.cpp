#include "tracking/segmentation/transient_blobs.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <memory>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "base/parallel.h"
#include "base/statistics.h"
#include "tracking/image/colour_picture.h"
#include "tracking/stabilization/camera_drift.h"
#include "tracking/targets/detections.h"

namespace slipfit {
namespace {

constexpr int kLagSamples = 4;  // Between the frames that are compared.

struct SmallFrame {
  int index = 0;
  cv::Mat picture;
  cv::Mat tolerance;  // The change that a misalignment by half a pixel makes.
  cv::Matx33d reference_from_frame;
};
using SmallFramePtr = std::shared_ptr<const SmallFrame>;

// Shrinks frames, and follows the camera through any length of video.
class SmallFrameMaker {
 public:
  explicit SmallFrameMaker(int factor) : factor_(factor) {}

  SmallFramePtr make(const VideoFrame& frame) {
    const VideoFrame small = factor_ > 1 ? shrunk(frame, factor_) : frame;
    follow_camera(small.luma);
    cv::Mat tolerance;
    cv::morphologyEx(small.luma, tolerance, cv::MORPH_GRADIENT, cv::Mat());
    return std::make_shared<SmallFrame>(
        SmallFrame{frame.index, colour_picture(small), 0.25 * tolerance, reference_from_frame_});
  }

 private:
  void follow_camera(const cv::Mat& luma) {
    constexpr double kVisibleStep = 14.0;
    constexpr double kMinChangedFraction = 0.005;
    constexpr double kMaxTurn = 0.08;  // Of the picture's width, before a new key frame is taken.
    if (drift_) {
      cv::Mat change;
      cv::absdiff(luma, aligned_, change);
      const int changed = cv::countNonZero(change > kVisibleStep);
      if (changed < kMinChangedFraction * static_cast<double>(luma.total())) return;
      const cv::Matx33d key_from_frame = drift_->follow(luma).inv();
      const double turn = largest_shift(key_from_frame, luma.size()) / luma.cols;
      if (turn < 3.0 * kMaxTurn) reference_from_frame_ = reference_from_key_ * key_from_frame;
      if (!(turn < kMaxTurn)) drift_.reset();
    }
    if (!drift_) {
      drift_.emplace(luma, std::span<const Circle>());
      reference_from_key_ = reference_from_frame_;
    }
    aligned_ = luma.clone();
  }

  int factor_;
  std::optional<CameraDrift> drift_;
  cv::Mat aligned_;  // The last frame for which the camera's motion was measured.
  cv::Matx33d reference_from_key_ = cv::Matx33d::eye();
  cv::Matx33d reference_from_frame_ = cv::Matx33d::eye();
};

struct FrameTriple {
  SmallFramePtr before;
  SmallFramePtr now;
  SmallFramePtr after;
  std::size_t series = 0;
};

struct FrameChange {
  cv::Mat other;     // The other frame, aligned and in this one's light.
  cv::Mat distance;  // CV_8UC1.
};

FrameChange change_from(const SmallFrame& other, const SmallFrame& now) {
  FrameChange change{other.picture};
  const cv::Matx33d now_from_other = now.reference_from_frame.inv() * other.reference_from_frame;
  cv::Mat tolerance = other.tolerance;
  if (largest_shift(now_from_other, now.picture.size()) > 0.2) {
    const cv::Matx23d map = now_from_other.get_minor<2, 3>(0, 0);
    change.other = now.picture.clone();
    cv::warpAffine(other.picture, change.other, map, now.picture.size(), cv::INTER_LINEAR,
                   cv::BORDER_TRANSPARENT);
    tolerance = cv::Mat();
    cv::warpAffine(other.tolerance, tolerance, map, now.picture.size(), cv::INTER_NEAREST);
  }
  const double gain = light_gain(now.picture, change.other);
  if (std::abs(gain - 1.0) > 0.015) change.other = brightened(change.other, gain);
  cv::Mat steps;
  cv::absdiff(now.picture, change.other, steps);
  cv::Mat planes[3];
  cv::split(steps, planes);
  const cv::Mat chroma = cv::max(planes[1], planes[2]);
  cv::add(chroma, chroma, change.distance);
  cv::max(change.distance, planes[0], change.distance);
  cv::subtract(change.distance, tolerance, change.distance);
  return change;
}

// What noise reaches in a picture of distances.
double noise_ceiling(const cv::Mat_<uchar>& distance) {
  constexpr int kSpacing = 10;
  cv::Mat_<uchar> sparse;
  cv::resize(distance, sparse, distance.size() / kSpacing + cv::Size(1, 1), 0, 0,
             cv::INTER_NEAREST);
  return 3.0 * median_of(std::vector<int>(sparse.begin(), sparse.end())) + 3.0;
}

// Without specks, and with the pieces of a patterned body joined.
std::vector<std::vector<cv::Point>> outlines_above(const cv::Mat& distance, double threshold) {
  cv::Mat mask = distance > threshold;
  const cv::Mat square = cv::Mat::ones(2, 2, CV_8UC1);
  cv::erode(mask, mask, square, {0, 0});
  std::vector<std::vector<cv::Point>> outlines;
  if (cv::countNonZero(mask) == 0) return outlines;
  cv::dilate(mask, mask, square, {1, 1});
  cv::morphologyEx(mask, mask, cv::MORPH_CLOSE, cv::Mat::ones(5, 5, CV_8UC1));
  cv::findContours(mask, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  return outlines;
}

cv::Matx22d covariance_of(const cv::Moments& moments, int factor) {
  constexpr double kRim = 0.5;  // An outline runs through the centres of the outermost pixels.
  return (cv::Matx22d(moments.mu20, moments.mu11, moments.mu11, moments.mu02) *
              (1.0 / moments.m00) +
          cv::Matx22d::eye() * kRim) *
         (1.0 * factor * factor);
}

bool only_dims(const cv::Scalar& seen, const cv::Scalar& behind) {
  constexpr double kGrey = 128.0;
  constexpr double kMaxTint = 5.0;
  const double ratio = seen[0] / (behind[0] + 1.0);
  const auto tint = [&](int c) { return seen[c] - kGrey - ratio * (behind[c] - kGrey); };
  return ratio > 0.45 && ratio < 1.0 && std::hypot(tint(1), tint(2)) < kMaxTint;
}

std::vector<TransientBlob> blobs_in(const FrameTriple& frames, int factor, double min_contrast) {
  constexpr std::size_t kMaxBlobs = 10;
  const SmallFrame& now = *frames.now;
  const FrameChange before = change_from(*frames.before, now);
  const FrameChange after = change_from(*frames.after, now);
  const cv::Mat both = cv::min(before.distance, after.distance);
  const cv::Mat either = cv::max(before.distance, after.distance);
  const double threshold = std::max(min_contrast, noise_ceiling(either));
  const auto outlines = outlines_above(both, threshold);
  if (outlines.empty()) return {};
  const auto joined = outlines_above(either, threshold);
  const cv::Rect inside(1, 1, both.cols - 2, both.rows - 2);
  std::vector<TransientBlob> blobs;
  for (const std::vector<cv::Point>& outline : outlines) {
    const cv::Rect box = cv::boundingRect(outline);
    const cv::Moments moments = cv::moments(outline);
    if (moments.m00 < 1.0 || (box & inside) != box) continue;  // An arm reaches in from outside.
    const cv::Point2d centre(moments.m10 / moments.m00, moments.m01 / moments.m00);
    const auto whole = std::ranges::find_if(joined, [&](const std::vector<cv::Point>& other) {
      return cv::pointPolygonTest(other, outline.front(), false) >= 0.0;
    });
    const cv::Mat mask = both(box) > threshold;
    blobs.push_back(
        {.frame = now.index,
         .in_frame = from_shrunk(centre, factor),
         .centre = from_shrunk(mapped(now.reference_from_frame, centre), factor),
         .area = (moments.m00 + 0.5 * cv::arcLength(outline, true) + 1.0) * factor * factor,
         .covariance = covariance_of(moments, factor),
         .joined_covariance =
             covariance_of(whole == joined.end() ? moments : cv::moments(*whole), factor),
         .contrast = cv::mean(both(box), mask)[0],
         .may_be_shadow =
             only_dims(cv::mean(now.picture(box), mask), cv::mean(before.other(box), mask))});
  }
  std::ranges::stable_sort(blobs, std::greater{},
                           [](const TransientBlob& blob) { return blob.area * blob.contrast; });
  blobs.resize(std::min(blobs.size(), kMaxBlobs));
  return blobs;
}

// Reads a video, and hands out the frames to compare at each time scale.
class TripleReader {
 public:
  TripleReader(const VideoSource& video, FrameRange range, int factor, std::vector<int> strides)
      : reader_(video.read(range, Decoding::exact, std::min(thread_limit(), 4))),
        maker_(factor),
        first_(range.first),
        strides_(std::move(strides)),
        windows_(strides_.size()) {}

  // Empty at the end.
  std::vector<FrameTriple> next_batch() {
    constexpr std::size_t kBatch = 24;
    std::vector<FrameTriple> batch;
    while (reader_ && batch.size() < kBatch) {
      if (const std::optional<VideoFrame> frame = reader_->next()) {
        add(*frame, batch);
      } else {
        add_last(batch);
        reader_.reset();
      }
    }
    return batch;
  }

 private:
  void add(const VideoFrame& frame, std::vector<FrameTriple>& batch) {
    if (frame.damaged || (frame.index - first_) % strides_.front() != 0) return;
    latest_ = maker_.make(frame);
    for (std::size_t series = 0; series < strides_.size(); ++series) {
      if ((frame.index - first_) % strides_[series] != 0) continue;
      std::deque<SmallFramePtr>& window = windows_[series];
      window.push_back(latest_);
      if (window.size() > 2 * kLagSamples + 1) window.pop_front();
      if (window.size() <= kLagSamples + 1) continue;
      batch.push_back({window.front(), window[window.size() - 1 - kLagSamples], latest_, series});
    }
  }

  void add_last(std::vector<FrameTriple>& batch) const {
    for (std::size_t series = 0; series < strides_.size(); ++series) {
      const std::deque<SmallFramePtr>& window = windows_[series];
      const int size = static_cast<int>(window.size());
      for (int i = std::max(size - kLagSamples, 1); i < size - 1; ++i) {
        batch.push_back({window[std::max(i - kLagSamples, 0)], window[i], latest_, series});
      }
    }
  }

  std::unique_ptr<FrameReader> reader_;
  SmallFrameMaker maker_;
  int first_;
  std::vector<int> strides_;
  std::vector<std::deque<SmallFramePtr>> windows_;
  SmallFramePtr latest_;
};

}  // namespace

std::vector<BlobSeries> find_transient_blobs(const VideoSource& video, FrameRange range,
                                             double min_contrast) {
  constexpr double kWorkingSidePx = 440.0;
  constexpr double kHighRateHz = 85.0;  // Above it, every third frame shows any slide.
  const VideoInfo& info = video.info();
  const int factor = std::clamp(cvRound(std::max(info.width, info.height) / kWorkingSidePx), 1,
                                std::min(info.width, info.height));
  constexpr int kMaxStride = 81;
  const int min_stride = info.capture_rate_hz.value_or(0.0) > kHighRateHz ? 3 : 1;
  std::vector<int> strides;
  for (int stride = min_stride; stride <= kMaxStride; stride *= 3) strides.push_back(stride);
  std::vector<BlobSeries> all;
  for (const int stride : strides) all.push_back({stride});
  TripleReader reader(video, range, factor, strides);
  std::vector<FrameTriple> batch = reader.next_batch();
  while (!batch.empty()) {
    std::vector<FrameTriple> next;
    std::vector<std::vector<TransientBlob>> found(batch.size());
    parallel_for(batch.size() + 1, [&](std::size_t job) {
      if (job == 0) {
        next = reader.next_batch();
      } else {
        found[job - 1] = blobs_in(batch[job - 1], factor, min_contrast);
      }
    });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      for (TransientBlob& blob : found[i]) {
        blob.time = static_cast<double>(info.frames[blob.frame].tick);
      }
      all[batch[i].series].samples.push_back(std::move(found[i]));
    }
    batch = std::move(next);
  }
  return all;
}

}  // namespace slipfit
