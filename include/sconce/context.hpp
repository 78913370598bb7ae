#pragma once

namespace sconce {

enum class Api {
    Gl,    ///< OpenGL 3.3 core.
    Gles,  ///< OpenGL ES 3.0.
};

/// Finds an OpenGL function of the current context, as `SDL_GL_GetProcAddress` does.
using GlLoader = void* (*)(const char* name);

}  // namespace sconce
