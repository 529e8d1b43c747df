"use strict";
const findings = [...document.querySelectorAll(".finding")];
const search = document.getElementById("search");
const statusChoice = document.getElementById("status");

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const finding of findings) {
    const text = finding.textContent.toLowerCase();
    finding.hidden = !finding.matches(statusChoice.value) ||
                     !words.every(word => text.includes(word));
  }
  const shown = findings.filter(finding => !finding.hidden).length;
  document.getElementById("shown").value = `${shown} of ${findings.length}`;
}

function openLinkedFinding() {
  findings.find(finding => "#" + finding.id === location.hash)
      ?.setAttribute("open", "");
}

// Plain HTTP has no clipboard, so there the command is left selected.
async function copyCommand({target: button}) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  await navigator.clipboard?.writeText(command.textContent);
  button.textContent = navigator.clipboard ? "Copied" : "Selected";
  setTimeout(() => button.textContent = "Copy", 1500);
}

if (findings.length) {
  search.addEventListener("input", filter);
  statusChoice.addEventListener("change", filter);
  addEventListener("hashchange", openLinkedFinding);
  for (const button of document.querySelectorAll(".command button"))
    button.addEventListener("click", copyCommand);
  filter();
  openLinkedFinding();
}
