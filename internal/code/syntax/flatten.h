// What the C half of this package offers to the Go half.
#ifndef SEPTET_FLATTEN_H
#define SEPTET_FLATTEN_H

#include <stdbool.h>
#include <stdint.h>

typedef struct TSLanguage TSLanguage;

// These are linked in by the binding, whose headers cgo cannot reach from here.
const TSLanguage *tree_sitter_python(void);
const TSLanguage *tree_sitter_typescript(void);
const TSLanguage *tree_sitter_tsx(void);
const TSLanguage *tree_sitter_java(void);
const TSLanguage *tree_sitter_c_sharp(void);
const TSLanguage *tree_sitter_rust(void);
uint32_t ts_language_symbol_count(const TSLanguage *);
uint32_t ts_language_field_count(const TSLanguage *);
const char *ts_language_symbol_name(const TSLanguage *, uint16_t);
const char *ts_language_field_name_for_id(const TSLanguage *, uint16_t);
int ts_language_symbol_type(const TSLanguage *, uint16_t);

// One node of the concrete tree. Its descendants follow it, up to index "after".
typedef struct {
  uint16_t symbol, field;
  uint32_t start, end, after;
} septet_row;

typedef struct {
  septet_row *at;
  uint32_t count, capacity;
} septet_rows;

// Node 0 stands for "no node" and node 1 is the root, unless parsing was given up.
typedef struct {
  septet_rows nodes, comments, gaps;
} septet_tree;

void septet_install_allocator(void);
septet_tree septet_parse(const TSLanguage *, const char *source, uint32_t length);
void septet_free(septet_tree);

#endif
