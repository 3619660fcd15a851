#pragma once

#include "core/portable.h"

/** For a large block from malloc that will be read at random places, before it is filled. With
 * small pages, each such read would also wait for the page tables. It only saves time. */
void prefer_huge_pages(void *block, size_t size);
