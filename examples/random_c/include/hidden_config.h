/* The compiler finds this header, and zpoly does not. */
#define CONFIG_FAST 1
#define CONFIG_OFFSET 1
#define CONFIG_INDEX unsigned
#define CONFIG_NEXT(i) ((i) + 1)
#define CONFIG_VIEW(type, name, length, array) type (*name)[length] = array
#ifdef CONFIG_NOTED
#define cbrt(x) CONFIG_NOTED(x)
#endif
