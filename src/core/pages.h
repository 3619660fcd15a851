#pragma once

#include "core/portable.h"

/** For a large block from malloc that will be read at random places, before it is filled. With
 * small pages, each such read would also wait for the page tables. It only saves time. */
void prefer_huge_pages(void *block, size_t size);

/** Zeroed pages that cost nothing until they are touched, or NULL. */
void *reserve_pages(size_t size);

/** NULL is allowed. */
void release_pages(void *pages, size_t size);

enum { HUGE_PAGE = 2 << 20 };

/** Makes a huge page at that aligned place, where the system can. Shared memory gets none
 * otherwise, on most systems. It may clear the place's first byte. */
void make_huge_page(void *place);
