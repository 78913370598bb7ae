#pragma once

#include "arguments.hpp"

namespace sconce::app {

// Each verb has a file of its own, and throws when it fails.
void run(const InfoArguments& arguments);
void run(const ViewArguments& arguments);
void run(const RenderArguments& arguments);
void run(const BakeArguments& arguments);
void run(const ExportArguments& arguments);

void printWarning(const std::string& message);

}  // namespace sconce::app
