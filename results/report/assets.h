// The files report.css and sort.js, which the build embeds.
#pragma once

extern const char asset_report_css[];
extern const char asset_sort_js[];
