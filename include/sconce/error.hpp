#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace sconce {

/// Bad input or a failed job. The message is one line: the file, the place in it where known, and the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
    Error(const std::string& where, const std::string& cause) : std::runtime_error(where + ": " + cause) {}
};

/// Receives one-line warnings. The libraries never print.
using WarningSink = std::function<void(const std::string& message)>;

inline void ignoreWarning(const std::string& /*message*/) {}

}  // namespace sconce
