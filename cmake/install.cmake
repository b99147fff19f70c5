include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/precisio)

set_target_properties(precisio_shared PROPERTIES EXPORT_NAME precisio)
set_target_properties(precisio_static PROPERTIES EXPORT_NAME static)
install(TARGETS precisio)
install(TARGETS precisio_shared precisio_static EXPORT precisio-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/precisio.h TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(DIRECTORY examples TYPE DOC)
install(FILES ${PROJECT_BINARY_DIR}/precisio.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 OPTIONAL)

install(EXPORT precisio-targets NAMESPACE precisio:: DESTINATION ${package_dir})
write_basic_package_version_file(precisio-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/precisio-config.cmake ${PROJECT_BINARY_DIR}/precisio-config-version.cmake
        DESTINATION ${package_dir})

# The pkg-config file finds its folders from its own place, so `cmake --install --prefix` works.
set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_include ${pc_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM dependencies REPLACE LAPACK::LAPACK "${LAPACK_LIBRARIES}" OUTPUT_VARIABLE pc_libs)
list(TRANSFORM pc_libs REPLACE Threads::Threads -pthread)
list(TRANSFORM pc_libs PREPEND -l REGEX "^[a-z]+$")
list(JOIN pc_libs " " pc_libs)
configure_file(cmake/precisio.pc.in precisio.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/precisio.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
