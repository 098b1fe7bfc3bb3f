// node firefox.js PROGRAM LINK PHOTO: goes through the main flow and prints what it saw, as JSON.
// Puppeteer drives a stock Firefox; Playwright needs a build of its own.
import puppeteer from "puppeteer-core";

const [executablePath, link, photo] = process.argv.slice(2);
const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath,
  defaultViewport: { width: 1280, height: 720 },
  extraPrefsFirefox: { "network.dns.disabled": true }, // so that it cannot call its makers
});
try {
  const page = await browser.newPage();
  const seen = { faults: [] };
  page.on("pageerror", (error) => seen.faults.push(String(error)));
  const text = (selector) => page.$eval(selector, (element) => element.textContent);
  const until = (selector, pattern) =>
    page.waitForFunction(
      (selector, pattern) =>
        new RegExp(pattern).test(document.querySelector(selector)?.textContent),
      {},
      selector,
      pattern,
    );

  await page.goto(`${link}&steps=200&lang=en`);
  await page.waitForSelector("#cost .main-svg");
  await page.select("[name=speed]", "max");
  await page.keyboard.press(" ");
  await until("[data-show=step]", "^200$");
  seen.J = await text("[data-show=J]");

  const p = await page.$eval(".verdict", (verdict) => verdict.dataset.p);
  await (await page.$("[name=picture]")).uploadFile(photo);
  await page.waitForSelector(`.verdict:not([data-p="${p}"])`);
  seen.p = Number(await page.$eval(".verdict", (verdict) => verdict.dataset.p));

  await page.click("#start-class");
  await until("[data-show=code]", "^[A-Z0-9]{6}$");
  await page.goto(new URL(`/join/${await text("[data-show=code]")}`, link).href);
  await until("[data-show=step]", "^200$");
  seen.phoneJ = await text("[data-show=J]");

  await page.goto(new URL("/lesson/5", link).href);
  await until("main", "0\\.799");
  console.log(JSON.stringify(seen));
} finally {
  await browser.close();
}
