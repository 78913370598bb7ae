# Writes the SHADERS into the source file OUTPUT, which defines shaderFile(). Each goes by its name, without its folder.
set(body "")
foreach(path IN LISTS SHADERS)
    cmake_path(GET path FILENAME name)
    file(READ ${path} text)
    string(APPEND body "    if (name == \"${name}\") return R\"glsl(${text})glsl\";\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"render/common/shader_library.hpp\"

std::string_view sconce::render::shaderFile(std::string_view name) {
${body}    return {};
}
")
