// The definitions of stb_image, apart from its user so that it can be built with other flags.
#define STBI_ONLY_BMP
#define STBI_ONLY_PNG
#define STBI_FAILURE_USERMSG
#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>
