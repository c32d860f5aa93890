// Joins the report's compiled script, its style and its markup into one template, build/report.html.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

const read = (name) => readFileSync(`src/report/page/${name}`, 'utf8').replaceAll('\r\n', '\n');
const allowed = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

function template(script) {
  const style = ['base.css', 'panels.css', 'rows.css', 'dialogs.css'].map(read).join('');
  const sources = `script-src ${allowed(script)}; style-src ${allowed(style)}; media-src 'self' file:; img-src data:`;
  const slots = {
    policy: `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; ${sources}">`,
    style: `<style>${style}</style>`,
    script: `<script type="module">${script}</script>`,
  };
  return read('index.html').replace(/<!-- (policy|style|script) -->/g, (_, name) => slots[name]);
}

export default {
  input: 'dist/report/page/main.js',
  // The page borrows pure functions from modules that also import Node's. Those imports must go.
  external: /^(node:|csv-)/,
  treeshake: { moduleSideEffects: false },
  output: { dir: 'build', minify: true },
  plugins: [
    {
      name: 'inline',
      generateBundle(_, bundle) {
        this.emitFile({ type: 'asset', fileName: 'report.html', source: template(bundle['main.js'].code) });
        delete bundle['main.js'];
      },
    },
  ],
};
