# Install rules. Every path in what is installed is relative, so a prefix can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS basalt basalt_ompblas EXPORT basalt INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(BASALT_HAS_TILE)
  install(TARGETS basalt_tile EXPORT basalt)
  install(TARGETS basalt-start-starpu RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR})
  configure_file(cmake/basalt-tile.pc.in basalt-tile.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/basalt-tile.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
if(TARGET basalt_openmp)
  install(TARGETS basalt_openmp LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
install(DIRECTORY include/basalt TYPE INCLUDE)
install(DIRECTORY share/qmcpack DESTINATION ${CMAKE_INSTALL_DATADIR}/basalt)
install(FILES LICENSE TYPE DOC)

if(BASALT_PROGRAMS)
  set(programs basalt-cli basalt-bench)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET ${programs} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  install(TARGETS ${programs})
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/basalt)
install(EXPORT basalt NAMESPACE basalt:: FILE basalt-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(basalt-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/basalt-config.cmake ${PROJECT_BINARY_DIR}/basalt-config-version.cmake
        DESTINATION ${package_dir})

file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/basalt.pc.in basalt.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/basalt.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
