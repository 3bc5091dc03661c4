"use strict";

// A cell's number is in data-n, or is its text where that is empty. Cells with no value go last either way.
function sortKey(cell) {
    const text = cell.textContent.trim();
    if (text === "" || text === "-") return null;
    const number = "n" in cell.dataset ? Number(cell.dataset.n || text) : NaN;
    return Number.isNaN(number) ? text : number;
}

const collator = new Intl.Collator("en", { numeric: true });

function compareKeys(a, b, direction) {
    if (a === null || b === null) return (a === null) - (b === null);
    if (typeof a === "number" && typeof b === "number") return direction * (a - b);
    return direction * collator.compare(a, b);
}

document.addEventListener("click", (event) => {
    const heading = event.target.closest("th");
    if (!heading) return;
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");

    const body = heading.closest("table").tBodies[0];
    const rows = Array.from(body.rows, (row) => [sortKey(row.cells[heading.cellIndex]), row]);
    rows.sort((a, b) => compareKeys(a[0], b[0], direction));
    body.replaceChildren();
    for (const [, row] of rows) body.append(row);
});
