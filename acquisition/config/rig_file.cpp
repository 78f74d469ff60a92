#include "acquisition/config/rig_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "acquisition/config/rig_value.h"
#include "base/suggestion.h"
#include "base/text.h"

namespace slipfit {
namespace {

// Two ways to say the same thing: one layer may use only one, and a later layer's way wins.
constexpr std::pair<std::string_view, std::string_view> kAlternatives[] = {
    {"launch.angle_deg", "launch.start_xi_mm"},
    {"reference.mu", "reference.tilt_rise_mm"},
    {"reference.mu", "reference.tilt_length_mm"}};

std::vector<std::string> table_names() {
  std::vector<std::string> names;
  for (const RigKey& key : rig_keys()) {
    if (names.empty() || names.back() != key.table()) names.emplace_back(key.table());
  }
  names.insert(names.end(), {"symbols", "notes", "exclude", "inputs"});
  return names;
}

// Renaming a key is not enough if its value meant something else.
std::string caution_for(std::string_view typed, const RigKey& key) {
  const auto ending = [](std::string_view name) {
    return lower_case(name.substr(name.rfind('_') + 1));
  };
  if (contains(lower_case(typed), "diameter")) return "with half the diameter";
  if (key.unit.empty() || ending(typed) == ending(key.leaf())) return "if that is what you meant";
  return fmt::format("with the value in {}", key.unit);
}

// Keys are often right but in the wrong table, or in none, so all tables' keys are tried.
std::string remedy_for_key(std::string_view table, std::string_view typed, bool is_file) {
  std::vector<std::string> own;
  std::vector<std::string> all;
  for (const RigKey& key : rig_keys()) {
    if (key.table() == table) own.emplace_back(key.leaf());
    all.emplace_back(key.leaf());
  }
  const std::string as_radius = replaced(lower_case(typed), "diameter", "radius");
  std::optional<std::string> leaf = closest_name(as_radius, own);
  if (!leaf || std::ranges::count(all, typed) > 0) leaf = closest_name(as_radius, all);
  if (typed == "fps") leaf = "frame_rate_hz";
  if (!leaf) return suggest_name(typed, own.empty() ? table_names() : own);
  const RigKey& key = *std::ranges::find(rig_keys(), *leaf, &RigKey::leaf);
  return fmt::format(
      "Write {}, {}",
      is_file ? fmt::format("{} under [{}]", *leaf, key.table()) : std::string(key.name),
      caution_for(typed, key));
}

void check_format(const toml::node& format, const RigSource& source) {
  if (format.is_value() && number_in(plain_text(format)) == kRigFormat) return;
  throw source.error(&format,
                     fmt::format("the rig file has format {}, and this slipfit reads format {}",
                                 in_quotes(plain_text(format)), kRigFormat),
                     "Install a later slipfit, or correct the number");
}

// As --set takes it: "60+-0.2mm".
std::string symbol_setting(const std::string& symbol, const toml::node& value,
                           const RigSource& source) {
  if (value.is_number() || value.is_string()) return plain_text(value);
  const toml::node_view view(value);
  if (view["value"].is_number() && view["u"].is_number() && value.as_table()->size() == 2) {
    return plain_text(*view["value"].node()) + "+-" + plain_text(*view["u"].node());
  }
  throw source.error(&value,
                     fmt::format("the symbol {} must be a number or text", in_quotes(symbol)),
                     R"(Write it like 0.06, "60+-0.2mm" or { value = 0.06, u = 0.0002 })");
}

// Applies layers of keys in turn, and remembers where each value came from.
class RigBuilder {
 public:
  void start_layer() { ++layer_; }

  void apply(const toml::node& root, const RigSource& source, const std::string& input = {}) {
    for (const auto& [key, item] : in_file_order(root)) {
      if (key == "exclude") {
        add_exclusions(*item, source, input);
      } else if (key == "symbols" && item->is_table()) {
        add_symbols(*item, source);
      } else if (key == "notes") {
        add_notes(*item, "");
      } else if (key == "format" && input.empty()) {
        check_format(*item, source);
      } else if (key != "inputs" || !input.empty() || !source.is_file) {
        apply_table(key, *item, source);
      }
    }
  }

  Rig finish() {
    check_body();
    settle_release_angle();
    settle_reference();
    require_both("hints.ruler_marks", "hints.ruler_marks_apart_mm");
    return rig_;
  }

 private:
  struct Origin {
    RigSource source;
    const toml::node* value = nullptr;
    int layer = 0;
  };

  void apply_table(const std::string& table, const toml::node& values, const RigSource& source) {
    if (!values.is_table()) {
      throw source.error(&values, "unknown key " + in_quotes(table),
                         remedy_for_key("", table, source.is_file));
    }
    if (std::ranges::count(rig_keys(), table, &RigKey::table) == 0) {
      std::vector<std::string> names = table_names();
      std::erase(names, table);
      const bool is_key = !closest_name(table, names);
      throw source.error(
          &values, "unknown table " + in_quotes(table),
          is_key ? remedy_for_key("", table, source.is_file) : suggest_name(table, names));
    }
    for (const auto& [leaf, value] : in_file_order(values)) {
      const std::string name = fmt::format("{}.{}", table, leaf);
      const auto key = std::ranges::find(rig_keys(), name, &RigKey::name);
      if (key == rig_keys().end()) {
        throw source.error(value, "unknown key " + in_quotes(name),
                           remedy_for_key(table, leaf, source.is_file));
      }
      set_rig_value(rig_, *key, *value, source);
      origins_[key->name] = {source, source.is_file ? value : nullptr, layer_};
      for (const auto& [one, other] : kAlternatives) {
        if (name == one) displace(other, one);
        if (name == other) displace(one, other);
      }
    }
  }

  void displace(std::string_view earlier, std::string_view later) {
    const auto origin = origins_.find(earlier);
    if (origin == origins_.end()) return;
    if (origin->second.layer == layer_) {
      refuse({later}, fmt::format("both {} and {} are given", earlier, later), "Keep one of them");
    }
    origins_.erase(origin);
  }

  // Only the model knows its symbols, so it checks them.
  void add_symbols(const toml::node& table, const RigSource& source) {
    for (const auto& item : in_file_order(table)) {
      std::erase_if(rig_.symbols, [&](const auto& earlier) { return earlier.first == item.first; });
      rig_.symbols.emplace_back(item.first, symbol_setting(item.first, *item.second, source));
    }
  }

  void add_notes(const toml::node& note, const std::string& name) {
    const std::string prefix = name.empty() ? "" : name + ".";
    const toml::array* list = note.as_array();
    if (note.is_table()) {
      for (const auto& [key, item] : in_file_order(note)) add_notes(*item, prefix + key);
    } else if (list != nullptr &&
               std::any_of(list->begin(), list->end(), std::mem_fn(&toml::node::is_table))) {
      int position = 0;
      for (const toml::node& item : *list) add_notes(item, prefix + std::to_string(++position));
    } else {
      const std::string key = name.empty() ? "notes" : name;
      const auto [place, is_new] = note_places_.try_emplace(key, rig_.notes.size());
      if (is_new) rig_.notes.emplace_back(key, "");
      rig_.notes[place->second].second = plain_text(note);
    }
  }

  void add_exclusions(const toml::node& entry, const RigSource& source, const std::string& input) {
    if (const toml::array* list = entry.as_array()) {
      for (const toml::node& item : *list) add_exclusions(item, source, input);
      return;
    }
    Rig::Exclusion exclusion{.source = input};
    const std::map<std::string, std::string*> fields = {{"source", &exclusion.source},
                                                        {"launch", &exclusion.launch},
                                                        {"reason", &exclusion.reason}};
    for (const auto& [key, item] : in_file_order(entry)) {
      if (!fields.contains(key)) {
        throw source.error(item, "unknown key " + in_quotes("exclude." + key),
                           suggest_name(key, {"source", "launch", "reason"}));
      }
      if (item->is_value()) *fields.at(key) = plain_text(*item);
    }
    if (exclusion.launch.empty() || exclusion.reason.empty()) {
      throw source.error(&entry, "an exclusion needs one launch and a reason",
                         "Under each [[exclude]], write launch = 2 and reason = \"why\"");
    }
    rig_.exclusions.push_back(std::move(exclusion));
  }

  // Blames the last given of `keys`. The default rig is possible, so one of them was given.
  [[noreturn]] void refuse(std::initializer_list<std::string_view> keys, const std::string& cause,
                           std::string remedy) const {
    Origin last;
    for (const std::string_view key : keys) {
      const auto origin = origins_.find(key);
      if (origin != origins_.end() && origin->second.layer > last.layer) last = origin->second;
    }
    throw last.source.error(last.value, cause, std::move(remedy));
  }

  void require_both(std::string_view one, std::string_view other) const {
    if (origins_.contains(one) == origins_.contains(other)) return;
    refuse({one, other}, fmt::format("only one of {} and {} is given", one, other), "Give both");
  }

  void check_body() const {
    const double lower = rig_.body.lower_radius_m.value;
    const double upper = rig_.body.upper_radius_m.value;
    if (rig_.body.length_m.value <= lower + upper) {
      refuse({"body.length_mm", "body.lower_radius_mm", "body.upper_radius_mm"},
             "the balls overlap: body.length_mm is no more than the sum of their radii",
             "Give the distance between their centres, and their radii, in millimetres");
    }
    if (rig_.body.rod_radius_m.value > std::min(lower, upper)) {
      refuse({"body.rod_radius_mm", "body.lower_radius_mm", "body.upper_radius_mm"},
             "the rod is thicker than a ball",
             "Give body.rod_radius_mm and the balls' radii in millimetres");
    }
  }

  // xi = r2 + L sin(phi) while the upper ball is on the wall.
  void settle_release_angle() {
    const double length = rig_.body.length_m.value;
    Uncertain& angle = rig_.launch.angle_rad;
    if (!origins_.contains("launch.start_xi_mm")) rig_.launch.start_xi_m.reset();
    if (const std::optional<Uncertain>& xi = rig_.launch.start_xi_m) {
      const double sine = (xi->value - rig_.body.upper_radius_m.value) / length;
      if (sine <= 0.0 || sine >= 1.0) {
        refuse({"launch.start_xi_mm"}, "the body cannot lean on the wall from launch.start_xi_mm",
               "Give more than the upper ball's radius, and less than that plus body.length_mm");
      }
      angle = {std::asin(sine), xi->u / (length * std::sqrt(1 - sine * sine)), xi->u_is_default};
    }
    if (rig_.body.lower_radius_m.value + length * std::cos(angle.value) <=
        rig_.body.upper_radius_m.value) {
      refuse({"launch.angle_deg", "launch.start_xi_mm", "body.upper_radius_mm", "body.length_mm",
              "body.lower_radius_mm"},
             "the upper ball lies on the floor at release",
             "Give launch.angle_deg from the wall, not from the floor, and check the radii");
    }
  }

  // mu = tan(asin(rise / length)).
  void settle_reference() {
    require_both("reference.tilt_rise_mm", "reference.tilt_length_mm");
    if (!origins_.contains("reference.tilt_rise_mm")) {
      rig_.tilt_test = {};
      return;
    }
    const Uncertain rise = *rig_.tilt_test.rise_m;
    const Uncertain length = *rig_.tilt_test.length_m;
    const double sine = rise.value / length.value;
    if (sine >= 1.0) {
      refuse({"reference.tilt_rise_mm", "reference.tilt_length_mm"},
             "reference.tilt_rise_mm is not less than reference.tilt_length_mm",
             "Give the rise, and the length along the tilted groove");
    }
    const double cosine = std::sqrt(1 - sine * sine);
    const double stated_u =
        std::hypot(rise.u, sine * length.u) / length.value / std::pow(cosine, 3);
    const bool u_is_default = rise.u_is_default && length.u_is_default;
    rig_.reference_mu = {sine / cosine, u_is_default ? kReferenceMuU : stated_u, u_is_default};
  }

  Rig rig_;
  std::map<std::string_view, Origin> origins_;
  std::map<std::string, std::size_t> note_places_;
  int layer_ = 0;
};

void apply_setting(RigBuilder& builder, std::string_view setting) {
  const RigSource source{"--set " + std::string(setting)};
  const std::size_t equals = setting.find('=');
  if (equals == std::string_view::npos) {
    throw source.error(nullptr, "there is no value", "Write KEY=VALUE, as in launch.angle_deg=35");
  }
  builder.apply(setting_table(trimmed(setting.substr(0, equals)), setting.substr(equals + 1)),
                source);
}

}  // namespace

struct RigFile::Parsed {
  RigSource source;
  toml::table root;
  RigBuilder common;  // With all but the inputs' tables applied. It points into `root`.
};

RigFile::RigFile(const std::optional<std::filesystem::path>& file) {
  const auto parsed = std::make_shared<Parsed>();
  parsed_ = parsed;
  if (!file) return;
  const RigSource& source = parsed->source = {file->string(), true};
  const toml::table& root = parsed->root = read_toml(*file);
  // A later format may have keys that this one lacks, so its number is looked at first.
  if (const toml::node* format = root.get("format")) check_format(*format, source);
  parsed->common.start_layer();
  parsed->common.apply(root, source);

  const toml::node* inputs = root.get("inputs");
  if (inputs == nullptr) return;
  const std::string remedy = "Write [inputs.\"run1.mp4\"], and under it launch.angle_deg = 35";
  if (!inputs->is_table()) throw source.error(inputs, "inputs is no table", remedy);
  for (const auto& [name, table] : in_file_order(*inputs)) {
    if (!table->is_table() || name.empty()) {
      throw source.error(table, in_quotes(name) + " is no input's table", remedy);
    }
    RigBuilder only_checked;
    only_checked.start_layer();
    only_checked.apply(*table, source, name);
    input_names_.push_back(name);
  }
}

Rig RigFile::rig(const std::vector<std::string>& settings, const std::string& input_name) const {
  RigBuilder builder = parsed_->common;
  if (const toml::node* table = parsed_->root["inputs"][input_name].node()) {
    builder.start_layer();
    builder.apply(*table, parsed_->source, input_name);
  }
  builder.start_layer();
  for (const std::string& setting : settings) apply_setting(builder, setting);
  return builder.finish();
}

}  // namespace slipfit
