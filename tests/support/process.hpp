#pragma once

#include <string>
#include <vector>

namespace sconce::test {

struct Outcome {
    int status = 0;  ///< 128 plus the signal, if one ended it.
    std::string out;
    std::string err;
};

/// Runs a program from the PATH to its end, with no shell.
Outcome runProgram(std::vector<std::string> words);

/// The `sconce` command under test: `SCONCE_PROGRAM`, or else `build/sconce`.
std::string sconceProgram();

Outcome runSconce(std::vector<std::string> arguments);

}  // namespace sconce::test
