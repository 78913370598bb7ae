#pragma once

#include "sconce/image.hpp"

namespace sconce {

/// Replaces each sample that equals `missing` with a smooth surface that meets those around it.
/// Returns false if there are none around.
bool fillVoids(Image<float>& samples, float missing);

/// Rounds off the steps that too few levels leave, but moves no sample by more than `error`, so that peaks and cliffs
/// stay as they are.
void smoothTerraces(Image<float>& samples, float error);

}  // namespace sconce
