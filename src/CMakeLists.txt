foreach(layer core scene io/level io/import bake world gpu render platform)
    add_subdirectory(${layer})
endforeach()

# What a user links: a name for a few layers.
function(sconce_add_product name)
    add_library(sconce_${name}_product INTERFACE)
    foreach(layer IN LISTS ARGN)
        target_link_libraries(sconce_${name}_product INTERFACE sconce_${layer})
    endforeach()
    add_library(Sconce::${name} ALIAS sconce_${name}_product)
endfunction()

sconce_add_product(runtime scene io_level render)
sconce_add_product(bake scene io_import bake)
sconce_add_product(platform platform)
