# To use it in your own repository, change the two install steps and the options of `run`.
name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install
        run: |
          pip install -c constraints.txt --no-deps torch --index-url https://download.pytorch.org/whl/cpu
          pip install -c constraints.txt ".[onnxruntime,tensorflow,torch]"
      # Every night draws other cases. The merge, not the shard, fails for a new finding.
      - name: Run
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          OUT: runs/shard-${{ matrix.shard }}
        run: >-
          opconform run --baseline reports/baseline.toml --seed "$GITHUB_RUN_NUMBER"
          --shard "$SHARD" --out "$OUT" --exit-zero
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: runs/*/run.sqlite
          overwrite: true
          retention-days: 7

  merge:
    needs: shard
    if: ${{ !cancelled() }}  # a shard that failed is reported as missing or incomplete
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install
        run: pip install -c constraints.txt .
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - name: Merge
        run: opconform merge shards/* --out report
      - name: Job summary
        if: ${{ !cancelled() && hashFiles('report/summary.md') != '' }}
        run: cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
          overwrite: true
