#include "app/cli/parser.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "app/cli/arguments.h"
#include "base/suggestion.h"

namespace slipfit::cli {
namespace {

void require_one_of(const std::string& word, const std::vector<std::string>& known,
                    const std::string& kind) {
  if (std::ranges::find(known, word) != known.end()) return;
  throw OptionError(
      fmt::format("there is no {} \"{}\". {}.", kind, word, suggest_name(word, known)));
}

// CLI11 would only call a mistyped option an argument too many, or miss a required one first.
void check_option_names(const Command& command, const std::vector<std::string>& words) {
  std::vector<std::string> known;
  for (const Option& option : command.options) {
    if (!option.is_positional()) known.push_back(option.name);
  }
  for (const std::string& word : words) {
    if (word == "--") return;
    if (word.starts_with("--")) require_one_of(word.substr(0, word.find('=')), known, "option");
  }
}

void add_option(CLI::App& parser, const Option& option) {
  if (!option.is_positional() && option.value.empty()) {
    parser.add_flag_callback(option.name, [&option] { option.take(""); });
    return;
  }
  const auto take_all = [&option](const CLI::results_t& values) {
    for (const std::string& value : values) {
      if (!option.choices.empty()) {
        require_one_of(value, option.choices,
                       CLI::detail::to_lower(option.is_positional() ? option.name : option.value));
      }
      option.take(value);
    }
    return true;
  };
  CLI::Option* added = parser.add_option(
      option.letter.empty() ? option.name : option.letter + "," + option.name, take_all, "");
  added->required(option.is_required());
  if (option.repeats()) added->take_all();
  if (option.takes_list || (option.repeats() && option.is_positional())) {
    added->expected(1, -1)->allow_extra_args();
  }
}

}  // namespace

const Command& find_command(const std::vector<Command>& commands, const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands) names.push_back(command.name);
  require_one_of(name, names, "command");
  return *std::ranges::find(commands, name, &Command::name);
}

void parse_options(const Command& command, const std::vector<std::string>& words) {
  check_option_names(command, words);
  CLI::App parser;
  parser.set_help_flag();
  for (const Option& option : command.options) add_option(parser, option);
  try {
    parser.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    throw OptionError(std::string(error.what()) + ".");
  }
}

}  // namespace slipfit::cli
