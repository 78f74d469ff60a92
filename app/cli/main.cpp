#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <string>
#include <vector>

#include "app/cli/arguments.h"
#include "app/cli/command.h"
#include "app/cli/help.h"
#include "app/cli/parser.h"
#include "base/text.h"
#include "reports/messages/safe_text.h"
#include "slipfit/slipfit.h"

namespace slipfit::cli {
namespace {

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

int print(const std::string& text) {
  fmt::print("{}", text);
  return kDone;
}

void print_error(std::string_view message) {
  std::fflush(stdout);
  for (const std::string_view line : split(message, '\n')) {
    fmt::print(stderr, "slipfit: {}\n", printable(line));
  }
}

int run_command(const Command& command, const std::vector<std::string>& words) {
  if (std::ranges::any_of(words, asks_for_help)) return print(command_help(command));
  try {
    parse_options(command, {words.begin() + 1, words.end()});
    configure_dependencies();
    return command.run("slipfit " + shell_line(words));
  } catch (const OptionError& error) {
    throw OptionError(fmt::format("{} See `slipfit {} --help`.", error.what(), command.name));
  }
}

int run(const std::vector<std::string>& words) {
  const std::vector<Command> commands = all_commands();
  if (words.empty()) {
    fmt::print(stderr, "{}", program_help(commands));
    return kBadCommandLine;
  }
  const std::string& first = words.front();
  if (asks_for_help(first) || first == "help") {
    return print(words.size() > 1 ? command_help(find_command(commands, words[1]))
                                  : program_help(commands));
  }
  if (first == "--version") return print("slipfit " + version() + "\n");
  if (first == "--manual-page") return print(manual_page(commands));
  if (first == "--bash-completion") return print(bash_completion(commands));
  return run_command(find_command(commands, first), words);
}

}  // namespace
}  // namespace slipfit::cli

int main(int argc, char** argv) {
  namespace cli = slipfit::cli;
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
  try {
    const int status = cli::run({argv + 1, argv + argc});
    if (std::fflush(stdout) == 0) return status;
    cli::print_error("standard output cannot be written. Free some space, or send it elsewhere.");
  } catch (const slipfit::OptionError& error) {
    cli::print_error(error.what());
    return cli::kBadCommandLine;
  } catch (const std::exception& error) {
    cli::print_error(error.what());
  }
  return cli::kBadInput;
}
