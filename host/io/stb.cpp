// The definitions of the stb libraries, apart from their users so that they compile only once.
#define STBI_ONLY_BMP
#define STBI_ONLY_PNG
#define STBI_FAILURE_USERMSG
#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>

#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include "io/stb_resize.h"
