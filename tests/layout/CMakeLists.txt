splatray_add_pytest(includes test_includes.py)
