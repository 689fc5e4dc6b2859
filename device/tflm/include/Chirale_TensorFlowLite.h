// A sketch includes this first, so that the Arduino tools find the library.
#pragma once
