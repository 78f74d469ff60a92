// usage: friction_of VIDEO_OR_TABLE RIG_FILE
#include <slipfit/slipfit.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  try {
    slipfit::AnalyzeOptions options;
    options.inputs = {argv[1]};
    options.rig.file = argv[2];
    const slipfit::Result result = slipfit::analyze(options);
    const slipfit::Result::Parameter& mu = result.parameters.front();
    std::cout << "mu = " << mu.value << " +- " << mu.u << ", " << result.verdict << '\n';
    for (const auto& finding : result.findings) std::cout << finding.text << '\n';
  } catch (const slipfit::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
