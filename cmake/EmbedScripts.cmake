# Writes the Python SCRIPTS into the source file OUTPUT, which defines blenderScripts().
set(entries "")
foreach(path IN LISTS SCRIPTS)
    cmake_path(GET path FILENAME name)
    file(READ ${path} text)
    string(APPEND entries "{\"${name}\", R\"python(${text})python\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"formats/import/blend/conversion.hpp\"

std::map<std::string_view, std::string_view> sconce::blenderScripts() {
    return {${entries}};
}
")
