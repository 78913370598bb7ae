# Writes the files of FOLDER into the source file OUTPUT, which defines shaderFile().
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*)
set(body "")
foreach(name IN LISTS names)
    file(READ ${FOLDER}/${name} text)
    string(APPEND body "    if (name == \"${name}\") return R\"glsl(${text})glsl\";\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"render/shader_files.hpp\"

std::string_view sconce::render::shaderFile(std::string_view name) {
${body}    return {};
}
")
