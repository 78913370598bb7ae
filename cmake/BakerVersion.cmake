# Writes OUTPUT: a header with a hash of the baker's SOURCES and of the TOOLS that it is built with.
# A bake reuses nothing that a different baker made, whether or not anyone raised a version number.
set(hashes "${TOOLS}")
foreach(source IN LISTS SOURCES)
    file(SHA1 ${source} hash)
    string(APPEND hashes ${hash})
endforeach()
string(SHA1 version "${hashes}")
file(WRITE ${OUTPUT} "#pragma once\ninline constexpr char kBakerVersion[] = \"${version}\";\n")
