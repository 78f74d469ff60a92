#include "acquisition/tables/track_columns.h"

#include <algorithm>
#include <set>

namespace slipfit {
namespace {

// Places that share a clock.
struct Group {
  TrackColumns shared;
  std::vector<std::size_t> positions;
  bool clock_comes_last = false;

  bool has_clock() const { return shared.time || shared.frame; }
};

// "t x y t x y", "x y t x y t" and "x t t" give two groups, and "t x y x y" and "t x frame x" one.
std::vector<Group> groups_of(const Block& block) {
  std::size_t last_position = 0;
  std::size_t last_clock = 0;
  for (std::size_t i = 0; i < block.columns.size(); ++i) {
    if (is_position(block.columns[i].heading.role)) last_position = i;
    if (is_clock(block.columns[i].heading.role)) last_clock = i;
  }
  std::vector<Group> groups(1);
  for (std::size_t i = 0; i < block.columns.size(); ++i) {
    const Role role = block.columns[i].heading.role;
    if (role == Role::unused) continue;
    const Group& last = groups.back();
    const bool is_other_clock =
        (role == Role::time && !last.shared.time) || (role == Role::frame && !last.shared.frame);
    if (last.has_clock() && !last.positions.empty() && !is_other_clock && i <= last_clock) {
      if (i <= last_position && is_position(role) == last.clock_comes_last) {
        groups.emplace_back();
      } else if (is_clock(role) && last.clock_comes_last &&
                 last.positions == std::vector{last_position}) {
        groups.push_back({.positions = {last_position}});
      }
    }
    Group& group = groups.back();
    if (is_clock(role) && !group.has_clock()) group.clock_comes_last = !group.positions.empty();
    if (role == Role::time && !group.shared.time) group.shared.time = i;
    if (role == Role::frame && !group.shared.frame) group.shared.frame = i;
    if (role == Role::launch) group.shared.labels.push_back(i);
    if (is_position(role)) group.positions.push_back(i);
  }
  return groups;
}

// Other words, such as xi beside delta or XM beside X, give the same motion again.
std::vector<std::size_t> like_the_first(const Block& block, std::vector<std::size_t> positions,
                                        Role role) {
  const auto heading = [&](std::size_t i) -> const Heading& { return block.columns[i].heading; };
  std::erase_if(positions, [&](std::size_t i) { return heading(i).role != role; });
  if (positions.empty()) return positions;
  const std::string word = heading(positions.front()).word;
  std::erase_if(positions, [&](std::size_t i) { return heading(i).word != word; });
  return positions;
}

void add_tracks(const Block& block, Group group, std::vector<TrackColumns>& tracks) {
  const auto heading = [&](std::size_t i) -> const Heading& { return block.columns[i].heading; };
  const auto in_pixels = [&](std::size_t i) {
    return heading(i).unit != nullptr && heading(i).unit->kind == Unit::Kind::pixels;
  };
  const auto drop_unless_all = [&](const auto& is_second_best) {
    if (!std::ranges::all_of(group.positions, is_second_best))
      std::erase_if(group.positions, is_second_best);
  };
  drop_unless_all(in_pixels);
  drop_unless_all([&](std::size_t i) { return names_a_mean(heading(i).name); });
  std::vector<std::size_t> xs = like_the_first(block, group.positions, Role::x);
  const std::vector<std::size_t> ys = like_the_first(block, group.positions, Role::y);
  const bool are_pairs = xs.size() == ys.size();
  if (xs.empty()) xs = like_the_first(block, group.positions, Role::position);
  if (xs.empty()) xs = ys;
  for (std::size_t k = 0; k < xs.size(); ++k) {
    TrackColumns& track = tracks.emplace_back(group.shared);
    track.x = xs[k];
    if (!are_pairs || ys.empty()) continue;
    const Heading& x = heading(xs[k]);
    const Heading& y = heading(ys[k]);
    if (x.unit == y.unit &&
        ball_named(x.track + " " + x.name) == ball_named(y.track + " " + y.name)) {
      track.y = ys[k];
    }
  }
}

}  // namespace

std::vector<TrackColumns> track_columns(Block& block) {
  std::vector<TrackColumns> tracks;
  const std::vector<Group> groups = groups_of(block);
  for (Group group : groups) {
    if (group.shared.labels.empty()) group.shared.labels = groups.front().shared.labels;
    add_tracks(block, std::move(group), tracks);
  }
  if (tracks.empty()) return tracks;
  std::set<std::optional<std::size_t>> taken;
  for (const TrackColumns& track : tracks)
    taken.insert({track.time, track.frame, track.x, track.y});
  for (std::size_t i = 0; i < block.columns.size(); ++i) {
    Role& role = block.columns[i].heading.role;
    if (role != Role::launch && !taken.contains(i)) role = Role::unused;
  }
  return tracks;
}

}  // namespace slipfit
