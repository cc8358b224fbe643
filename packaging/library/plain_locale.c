// Windows' C library has one locale for the whole process, which the game may set. The DLL's calls that depend on it
// are sent here by the linker's --wrap, and behave as in the "C" locale, so that Lua gives the same results everywhere.
#include <locale.h>
#include <string.h>

static int within(int letter, int first, int last) { return letter >= first && letter <= last; }

int __wrap_isdigit(int letter) { return within(letter, '0', '9'); }
int __wrap_islower(int letter) { return within(letter, 'a', 'z'); }
int __wrap_isupper(int letter) { return within(letter, 'A', 'Z'); }
int __wrap_isgraph(int letter) { return within(letter, '!', '~'); }
int __wrap_iscntrl(int letter) { return within(letter, 0, 31) || letter == 127; }
int __wrap_isspace(int letter) { return within(letter, '\t', '\r') || letter == ' '; }
int __wrap_isalpha(int letter) { return __wrap_islower(letter) || __wrap_isupper(letter); }
int __wrap_isalnum(int letter) { return __wrap_isalpha(letter) || __wrap_isdigit(letter); }
int __wrap_ispunct(int letter) { return __wrap_isgraph(letter) && !__wrap_isalnum(letter); }
int __wrap_isxdigit(int letter) {
  return __wrap_isdigit(letter) || within(letter, 'a', 'f') || within(letter, 'A', 'F');
}
int __wrap_tolower(int letter) { return __wrap_isupper(letter) ? letter - 'A' + 'a' : letter; }
int __wrap_toupper(int letter) { return __wrap_islower(letter) ? letter - 'a' + 'A' : letter; }
int __wrap_strcoll(const char* first, const char* second) { return strcmp(first, second); }

struct lconv* __wrap_localeconv(void) {
  static struct lconv plain = {.decimal_point = ".", .thousands_sep = "", .grouping = ""};
  return &plain;
}

// libstdc++ would change the game's locale for a moment, to read a number.
char* __wrap_setlocale(int category, const char* name) {
  (void)category;
  (void)name;
  return "C";
}
