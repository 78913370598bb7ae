#pragma once

#include <string>
#include <string_view>
#include <vector>

// Unicode can spell one name in several ways: macOS writes an accent apart from its letter, and other systems do not.
// A build of the runtime alone has no Unicode tables, and knows only the two cases of A to Z.

namespace sconce {

/// The same for all names that differ only in their spelling, or in the case of their letters.
std::string foldedName(std::string_view name);

/// The one of `names` that differs from `name` in spelling at most, or else `name` itself.
std::string spelledAsIn(const std::vector<std::string>& names, const std::string& name);

/// Where a file's name itself shows why nothing has it, a semicolon and that cause. Otherwise nothing.
std::string faultInFileName(std::string_view name);

}  // namespace sconce
