#include "app/cli/help.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reports/messages/safe_text.h"
#include "slipfit/slipfit.h"

namespace slipfit::cli {
namespace {

constexpr const char* kExitStatuses =
    "0 when the work was done, whatever the verdict; 1 when an input cannot be used; 2 for a wrong "
    "command line.";

// `text` from column `indent`, beside `label` if that leaves room.
std::string entry(const std::string& label, const std::string& text, std::size_t indent) {
  if (label.size() + 2 > indent) return label + '\n' + wrapped(std::string(indent, ' '), text);
  return wrapped(label + std::string(indent - label.size(), ' '), text);
}

std::string label_of(const Option& option) {
  return (option.letter.empty() ? "" : option.letter + ", ") + option.name +
         (option.value.empty() ? "" : " " + option.value) + (option.takes_list ? "..." : "");
}

std::string help_of(const Option& option) {
  if (option.choices.empty()) return option.help;
  return fmt::format("{}: {}", option.help, fmt::join(option.choices, ", "));
}

std::string synopsis(const Command& command) {
  std::string line = "slipfit " + command.name;
  bool has_more = false;
  for (const Option& option : command.options) {
    const std::string more = option.repeats() ? "..." : "";
    if (option.is_positional()) {
      line += option.is_required() ? " " + option.name + more : " [" + option.name + "]";
    } else if (option.is_required()) {
      line += fmt::format(" {} {}{}", option.letter.empty() ? option.name : option.letter,
                          option.value, more);
    } else {
      has_more = true;
    }
  }
  return line + (has_more ? " [OPTION]..." : "");
}

std::string roff(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '-' || letter == '\\') escaped += '\\';
    escaped += letter == '\\' ? 'e' : letter;
  }
  return escaped;
}

}  // namespace

std::string program_help(const std::vector<Command>& commands) {
  constexpr std::size_t kIndent = 12;
  std::string text = fmt::format("slipfit: {}\n\nUsage: slipfit COMMAND ...\n\n", kProgramSummary);
  for (const Command& command : commands)
    text += entry("  " + command.name, command.summary, kIndent);
  text +=
      "\nA first analysis:\n"
      "  slipfit init\n"
      "  slipfit analyze launch.mp4 --rig rig.toml\n\n"
      "`slipfit COMMAND --help` shows its options and examples.\n";
  return text + wrapped("Exit status: ", kExitStatuses);
}

std::string command_help(const Command& command) {
  constexpr std::size_t kIndent = 23;
  std::string text = fmt::format("{}.\n\nUsage: {}\n\n", command.summary, synopsis(command));
  for (const Option& option : command.options) {
    text += entry("  " + label_of(option), help_of(option), kIndent);
  }
  return text + fmt::format("\nExamples:\n  {}\n", fmt::join(command.examples, "\n  "));
}

std::string manual_page(const std::vector<Command>& commands) {
  std::string page = fmt::format(
      ".TH SLIPFIT 1 \"\" \"slipfit {}\" \"User Commands\"\n.SH NAME\nslipfit \\- {}\n"
      ".SH SYNOPSIS\n.nf\n",
      version(), roff(kProgramSummary));
  for (const Command& command : commands) page += roff(synopsis(command)) + '\n';
  page += ".fi\n.SH COMMANDS\n";
  for (const Command& command : commands) {
    page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.summary));
    for (const Option& option : command.options) {
      page += fmt::format(".TP\n.B {}\n{}.\n", roff(label_of(option)), roff(help_of(option)));
    }
    page += ".PP\n.nf\n";
    for (const std::string& example : command.examples) page += "$ " + roff(example) + '\n';
    page += ".fi\n";
  }
  return page + fmt::format(
                    ".SH EXIT STATUS\n{}\n.SH SEE ALSO\nThe manual and the examples are in "
                    "share/doc/slipfit, under the prefix that slipfit is installed in.\n",
                    kExitStatuses);
}

std::string bash_completion(const std::vector<Command>& commands) {
  std::vector<std::string> names;
  std::string cases;
  for (const Command& command : commands) {
    names.push_back(command.name);
    std::string flags = "--help";
    for (const Option& option : command.options) {
      if (!option.is_positional()) flags += ' ' + option.name;
      if (option.choices.empty()) continue;
      cases += fmt::format("    '{} {} '*) words='{}' ;;\n", command.name,
                           option.is_positional() ? command.name : option.name,
                           fmt::join(option.choices, " "));
    }
    cases += fmt::format("    '{} '*' -'*) words='{}' ;;\n", command.name, flags);
  }
  return fmt::format(
      R"(# Completion for slipfit. In zsh, run `autoload bashcompinit; bashcompinit` first.
_slipfit() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}} $current" in
{}  esac
  [ "$COMP_CWORD" -gt 1 ] || words='{} --help --version'
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _slipfit slipfit
)",
      cases, fmt::join(names, " "));
}

}  // namespace slipfit::cli
