# What `cmake --install` and CPack deliver. cmake/SconceConfig.cmake.in reads the files of targets by these names.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Sconce)
set(player_folder ${CMAKE_INSTALL_DATADIR}/sconce/player)
set(web_folder ${CMAKE_INSTALL_DATADIR}/sconce/web)

function(sconce_install name)
    install(TARGETS ${ARGN} EXPORT ${name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${name} NAMESPACE Sconce:: DESTINATION ${package_folder})
endfunction()

sconce_install(runtime sconce_runtime_product sconce_core sconce_assets sconce_scene sconce_formats sconce_world
    sconce_kit sconce_gpu
    sconce_render)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/sconce RENAME copyright)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/sconce)

# What the static libraries of each product link.
set(runtime_packages glm fmt)
set(bake_packages assimp draco pugixml tinyexr embree TBB meshoptimizer astcenc ZLIB)
set(platform_packages SDL2)
set(platform_modules egl)
include(CMakePackageConfigHelpers)
configure_package_config_file(cmake/SconceConfig.cmake.in package/SconceConfig.cmake
    INSTALL_DESTINATION ${package_folder} PATH_VARS player_folder web_folder CMAKE_INSTALL_INCLUDEDIR
    NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(package/SconceConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES cmake/SconceGame.cmake cmake/SconceGameAssets.cmake cmake/SconceWeb.cmake DESTINATION ${package_folder})
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
if(SCONCE_RUNTIME_ONLY)
    return()
endif()

sconce_install(bake sconce_bake_product sconce_authoring sconce_bake sconce_export_product sconce_export)
sconce_install(platform sconce_platform_product sconce_platform)
sconce_install(command sconce)
install(DIRECTORY ${PROJECT_BINARY_DIR}/web/player/ DESTINATION ${player_folder} OPTIONAL)
install(DIRECTORY ${PROJECT_BINARY_DIR}/web/src/ DESTINATION ${web_folder}/lib OPTIONAL
    FILES_MATCHING PATTERN libsconce_*.a REGEX "/(CMakeFiles|glad|private)$" EXCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/web/headers/glm ${PROJECT_BINARY_DIR}/web/headers/fmt
    DESTINATION ${web_folder}/include OPTIONAL)
install(FILES apps/game_page/index.html apps/game_page/start.js DESTINATION ${web_folder}/page)
install(DIRECTORY examples/starter DESTINATION ${CMAKE_INSTALL_DATADIR}/sconce)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME sconce)
set(CPACK_PACKAGE_CONTACT "The Sconce project")
set(CPACK_PACKAGE_DESCRIPTION "The sconce command, and the headers and static libraries for games.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
# The command's own libraries are read from it. These are a driver, and what a game links through the static libraries.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(depends libegl-mesa0 libgl1-mesa-dri pkgconf libglm-dev libfmt-dev libtinyexr-dev libembree-dev libtbb-dev
    libmeshoptimizer-dev libastcenc-dev libsdl2-dev libegl-dev libutf8proc-dev libassimp-dev libdraco-dev libwebp-dev
    libpugixml-dev zlib1g-dev)
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
include(CPack)
