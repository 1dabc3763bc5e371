# Run by cpack once the files are staged: adds the documents that Debian's policy asks of a package.

function(c2d_compress file)
  execute_process(COMMAND gzip -9nf ${file} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(locale "$ENV{LC_ALL}")
set(ENV{LC_ALL} C)
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
set(ENV{LC_ALL} "${locale}")

foreach(component IN LISTS CPACK_COMPONENTS_ALL)
  string(TOUPPER ${component} upper)
  set(share ${CPACK_TEMPORARY_DIRECTORY}/${component}/usr/share)
  set(documents ${share}/doc/${CPACK_DEBIAN_${upper}_PACKAGE_NAME})
  configure_file(${CPACK_RESOURCE_FILE_LICENSE} ${documents}/copyright COPYONLY NO_SOURCE_PERMISSIONS)
  file(WRITE ${documents}/changelog
    "collide2d (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
    "  * Release ${CPACK_PACKAGE_VERSION}.\n\n"
    " -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
  c2d_compress(${documents}/changelog)
  file(GLOB manuals ${share}/man/man1/*.1)
  foreach(manual IN LISTS manuals)
    c2d_compress(${manual})
  endforeach()
endforeach()
