// Opens report.html in a frame as wide as a phone, uses it as a reader would, and writes down what it sees.
"use strict";

const frame = document.createElement("iframe");
frame.style.width = "360px";
frame.src = "report.html";
frame.addEventListener("load", () => {
    const page = frame.contentDocument;
    const table = page.querySelector("section table");
    table.closest("details").open = true;
    const heading = Array.from(table.tHead.rows[0].cells).find((cell) => cell.textContent.trim() === "time");
    const sorted = () => {
        heading.querySelector("button").click();
        return Array.from(table.tBodies[0].rows, (row) => row.cells[heading.cellIndex].textContent.trim()).join();
    };
    const drawn = (svg) => svg.getBoundingClientRect().width > 300 && svg.getBBox().height > 50;
    document.body.textContent = [
        `charts: ${Array.from(page.querySelectorAll("figure svg")).filter(drawn).length};`,
        `ascending: ${sorted()};`,
        `descending: ${sorted()};`,
        `too wide: ${page.documentElement.scrollWidth > page.documentElement.clientWidth};`,
        `requests: ${frame.contentWindow.performance.getEntriesByType("resource").length};`,
    ].join("\n");
});
document.body.append(frame);
